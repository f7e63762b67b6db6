#pragma once

#include "plan/plan.hpp"
#include "spn/circuit.hpp"

// A circuit as rows of rs_weight. Each `feature` is a path from the root, such as "case 2, part 1, label 3": a sum has
// cases, a product has parts, and a leaf is a label. A case's row holds its probability, and a leaf has a row for each
// label of its domain.
namespace rsmap::spn {

/// Empty if the template has no rows. Refuses rows that make no valid circuit.
std::optional<Circuit> load_circuit(const Connection& connection, const std::string& model, const TemplatePlan& plan);

/// Replaces the template's rows, and returns how many there are.
std::int64_t store_circuit(const Connection& connection, const std::string& model, const TemplatePlan& plan,
                           const Circuit& circuit);

}  // namespace rsmap::spn
