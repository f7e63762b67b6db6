#include "support/text.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace rsmap {
namespace {

char lower_letter(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }

/// Edit distance in which swapping two neighbours is one edit.
size_t typing_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string suggest(std::string_view wrong, const Names& valid, size_t too_far) {
  constexpr size_t compared_length = 100;
  const std::string typed = lower(wrong.substr(0, compared_length));
  const std::string* nearest = nullptr;
  for (const std::string& name : valid) {
    const size_t distance = typing_distance(typed, lower(std::string_view(name).substr(0, compared_length)));
    if (distance < too_far) {
      too_far = distance;
      nearest = &name;
    }
  }
  return nearest ? "; did you mean '" + *nearest + "'?" : "";
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = lower_letter(letter);
  return result;
}

bool same_name(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower_letter(x) == lower_letter(y); });
}

int find_name(const Names& names, std::string_view name) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (same_name(names[i], name)) return static_cast<int>(i);
  }
  return -1;
}

std::string join(const Names& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string did_you_mean(std::string_view wrong, const Names& valid) {
  return suggest(wrong, valid, std::numeric_limits<size_t>::max());
}

std::string did_you_mean_if_close(std::string_view wrong, const Names& valid) {
  return suggest(wrong, valid, 2 + wrong.size() / 5);
}

}  // namespace rsmap
