#pragma once

#include "sql/connection.hpp"

// Hierarchical Bayesian features. Each family has three functions: _fit estimates a model from training maps, _adapt
// adds what one new map's values say, and _loglik scores a value. A model is JSON text.
namespace rsmap {

void register_hierarchical_gaussian(const Connection& connection);
void register_dirichlet(const Connection& connection);

}  // namespace rsmap
