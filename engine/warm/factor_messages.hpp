#pragma once

#include <optional>
#include <span>
#include <vector>

namespace rsmap {

/// A number for each label of each of a factor's variables.
using FactorMessages = std::vector<std::vector<double>>;

/// The messages that a factor sends, as scores, at a fixed point of belief propagation with these beliefs. They follow
/// from the factor alone, since its own marginals must be the beliefs. Empty if it ties its variables so tightly that
/// the beliefs do not show which side their evidence comes from.
std::optional<FactorMessages> recover_messages(std::span<const double> scores,
                                               const std::vector<std::span<const double>>& beliefs);

}  // namespace rsmap
