#pragma once

#include "spn/template_rows.hpp"

namespace rsmap::spn {

/// One row of one template.
struct RowChoice {
  std::uint32_t in_template;
  std::uint32_t row;
};

/// Cuts the graph that the rows of some templates make into pieces: rows that share no cell, the widest first.
/// The choice looks random, but follows from the cells' keys alone, not from the rows' order or from other components.
class Decomposer {
 public:
  /// Takes the templates that ask for decompositions. They must outlive it.
  Decomposer(std::span<const TemplateRows> templates, const Cells& cells);

  /// Some cells may be left over.
  [[nodiscard]] std::vector<RowChoice> decomposition(int number) const;

  /// The most decompositions that any template asks for.
  int count = 0;
  /// Those that are in some row, ascending.
  std::vector<int> cells;

 private:
  std::span<const TemplateRows> templates_;
  std::vector<std::uint64_t> cell_hashes_;
  /// For each width, from the largest: the rows that begin with each cell.
  std::vector<Lists<RowChoice>> rows_from_;
};

}  // namespace rsmap::spn
