#pragma once

#include "files/uai/model.hpp"
#include "network/factor_graph.hpp"

namespace rsmap::uai {

/// One template, whose cliques are the factors in order.
Network to_network(const Model& model);

/// The unknown variables, in the network's order, with the evidence applied. Z is the network's.
Model from_network(const Network& network, Weights weights, const Evidence& evidence);

}  // namespace rsmap::uai
