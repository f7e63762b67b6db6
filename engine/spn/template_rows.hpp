#pragma once

#include "support/control.hpp"
#include "unroll/cells.hpp"

namespace rsmap::spn {

/// The cells in each row of a template that names spn.
struct TemplateRows {
  /// Leaves out a row that lacks a cell or has one twice. Refuses to take more than `memory_bytes`.
  TemplateRows(const Connection& connection, const TemplatePlan& plan, const Cells& all_cells, double memory_bytes,
               const Control& control);

  [[nodiscard]] size_t size() const { return cells.size() / width; }
  std::span<const int> operator[](size_t row) const { return std::span(cells).subspan(row * width, width); }
  /// With what it takes to decompose them.
  [[nodiscard]] double bytes() const { return static_cast<double>(2 * cells.size() + 2 * size()) * sizeof(int); }

  const TemplatePlan* plan;
  size_t width;
  std::vector<int> cells;
  /// Before any was left out.
  std::int64_t selected = 0;
};

}  // namespace rsmap::spn
