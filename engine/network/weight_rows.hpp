#pragma once

#include "network/network.hpp"

// Products of a list of features with a template's weights, for every combination of its labels at once.
namespace rsmap {

/// Adds to scores[row] each feature's value times its weight for that row.
void add_row_scores(const Cliques& cliques, std::span<const FeatureValue> list, Weights weights,
                    std::span<double> scores);

/// Adds each feature's value times shares[row] to the place of its weight for that row.
void add_row_features(const Cliques& cliques, std::span<const FeatureValue> list, std::span<const double> shares,
                      std::span<double> totals);

}  // namespace rsmap
