#pragma once

#include "learn/weight_fit.hpp"
#include "spn/circuit.hpp"
#include "spn/template_rows.hpp"

namespace rsmap::spn {

struct LearnedCircuits {
  /// One for each template.
  std::vector<Circuit> circuits;
  /// The sum of their objectives, with the most steps and the worst ending of any.
  Minimum minimum;
  /// How many rows had a known cell.
  std::int64_t rows = 0;
};

/// Fits each template's circuit to the known cells of the pieces that it gives to decompositions. A template that has a
/// circuit in `stored` keeps that structure.
LearnedCircuits learn_circuits(std::span<const TemplateRows> templates, std::vector<std::optional<Circuit>> stored,
                               const Cells& cells, const FitOptions& options);

}  // namespace rsmap::spn
