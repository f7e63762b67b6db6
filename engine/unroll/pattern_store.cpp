#include "unroll/pattern_store.hpp"

namespace rsmap {
namespace {

/// Lists every entry, which makes each one quick to find.
void make_dense(Pattern& pattern) {
  std::vector<int> cases(pattern.size, Pattern::no_row);
  std::vector<int> rows(pattern.rows.empty() ? 0 : pattern.size);
  for (size_t listed = 0; listed < pattern.entries.size(); ++listed) {
    cases[pattern.entries[listed]] = pattern.cases[listed];
    if (!rows.empty()) rows[pattern.entries[listed]] = pattern.rows[listed];
  }
  pattern = {pattern.size, pattern.case_count, {}, std::move(cases), std::move(rows)};
}

bool is_potts(const Pattern& pattern, std::span<const int> cardinalities) {
  if (cardinalities.size() != 2 || cardinalities[0] != cardinalities[1] || cardinalities[0] < 2) return false;
  const size_t labels = cardinalities[0];
  const bool dense = pattern.entries.empty();
  if (!dense && pattern.entries.size() != labels) return false;
  for (size_t listed = 0; listed < pattern.cases.size(); ++listed) {
    const bool on_diagonal = (dense ? listed : pattern.entries[listed]) % (labels + 1) == 0;
    const size_t like = on_diagonal ? 0 : 1;
    if (!dense && !on_diagonal) return false;
    if (pattern.cases[listed] != pattern.cases[like] ||
        (!pattern.rows.empty() && pattern.rows[listed] != pattern.rows[like]))
      return false;
  }
  return true;
}

bool is_plain(const Pattern& pattern) {
  if (pattern.rows.size() != pattern.size) return false;
  for (int entry = 0; entry < std::ssize(pattern.rows); ++entry) {
    if (pattern.cases[entry] != 0 || pattern.rows[entry] != entry) return false;
  }
  return true;
}

}  // namespace

std::uint32_t PatternStore::add(Pattern pattern, std::span<const int> cardinalities) {
  constexpr size_t sparse_below = 4;  // one entry in this many
  std::string content(bytes_of(cardinalities));
  content += fmt::format("/{}/{}{}{}", cardinalities.size(), bytes_of<std::uint32_t>(pattern.entries),
                         bytes_of<int>(pattern.cases), bytes_of<int>(pattern.rows));
  const auto [found, is_new] = ids_.try_emplace(std::move(content), patterns_.size());
  if (is_new) {
    if (pattern.entries.size() * sparse_below >= pattern.size) make_dense(pattern);
    pattern.potts = is_potts(pattern, cardinalities);
    pattern.plain = is_plain(pattern);
    patterns_.push_back(std::move(pattern));
  }
  return found->second;
}

}  // namespace rsmap
