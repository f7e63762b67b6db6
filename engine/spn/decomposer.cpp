#include "spn/decomposer.hpp"

#include "spn/settings.hpp"
#include "support/random.hpp"

namespace rsmap::spn {
namespace {

std::uint64_t hash_of_cell(const Cells& cells, int cell) {
  const CellColumn& column = cells.column_of(cell);
  std::string name = lower(column.plan->variable.table + "." + column.plan->variable.column);
  for (const Datum& part : column.rows.key(cell - column.first)) part.pack(name);
  return std::accumulate(name.begin(), name.end(), std::uint64_t{0},
                         [](std::uint64_t hash, unsigned char byte) { return mix_hash(hash, byte); });
}

}  // namespace

Decomposer::Decomposer(std::span<const TemplateRows> templates, const Cells& all_cells)
    : templates_(templates), cell_hashes_(all_cells.evidence().size()) {
  std::map<size_t, std::vector<std::uint32_t>, std::greater<>> templates_by_width;
  std::vector<bool> is_used(cell_hashes_.size());
  for (std::uint32_t index = 0; index < templates.size(); ++index) {
    const int wanted = Settings(*templates[index].plan).decompositions;
    if (wanted == 0) continue;
    count = std::max(count, wanted);
    templates_by_width[templates[index].width].push_back(index);
    for (const int cell : templates[index].cells) is_used[cell] = true;
  }
  for (int cell = 0; cell < std::ssize(is_used); ++cell) {
    if (!is_used[cell]) continue;
    cells.push_back(cell);
    cell_hashes_[cell] = hash_of_cell(all_cells, cell);
  }
  for (const auto& alike : templates_by_width) {
    rows_from_.push_back(Lists<RowChoice>::grouped(is_used.size(), [&](const auto& add) {
      for (const std::uint32_t index : alike.second) {
        for (std::uint32_t row = 0; row < templates[index].size(); ++row) add(templates[index][row][0], {index, row});
      }
    }));
  }
}

std::vector<RowChoice> Decomposer::decomposition(int number) const {
  std::vector<std::pair<std::uint64_t, int>> order;
  order.reserve(cells.size());
  for (const int cell : cells) order.emplace_back(Random(cell_hashes_[cell], number).next(), cell);
  std::sort(order.begin(), order.end());

  std::vector<RowChoice> pieces;
  std::vector<bool> is_taken(cell_hashes_.size());
  for (const Lists<RowChoice>& rows_from : rows_from_) {
    for (const auto& [salt, first] : order) {
      if (is_taken[first]) continue;
      const RowChoice* best = nullptr;
      std::uint64_t best_lot = 0;
      for (const RowChoice& choice : rows_from[first]) {
        const std::span<const int> row = templates_[choice.in_template][choice.row];
        if (std::any_of(row.begin(), row.end(), [&](int cell) { return is_taken[cell]; })) continue;
        std::uint64_t lot = salt + choice.in_template;
        for (const int cell : row) lot = mix_hash(lot, cell_hashes_[cell]);
        if (!best || lot > best_lot) std::tie(best, best_lot) = std::pair(&choice, lot);
      }
      if (!best) continue;
      pieces.push_back(*best);
      for (const int cell : templates_[best->in_template][best->row]) is_taken[cell] = true;
    }
  }
  return pieces;
}

}  // namespace rsmap::spn
