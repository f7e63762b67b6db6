#pragma once

#include "learn/weight_fit.hpp"

namespace rsmap {

/// Leaves the network with weights only for the features and labels that occur together, or that `options.start` has a
/// weight for. Cells count if they are known; one that is `latent` counts with every label. Biases keep all their
/// weights, and so do templates without labels, and those with large or REAL cliques.
///
/// It renumbers the features, makes the rare ones sparse, and brings `options.start` and `options.frozen` into line.
void keep_seen_weights(Network& network, const Evidence& evidence, const std::vector<bool>& latent,
                       FitOptions& options);

}  // namespace rsmap
