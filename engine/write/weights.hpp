#pragma once

#include <functional>

#include "unroll/unroll.hpp"

// Between a network's array of weights and the rows of rs_weight.
namespace rsmap {

/// Refuses a learned template without any weights, and warns of weights that name none of its features.
std::vector<double> load_weights(const Connection& connection, const Unrolled& unrolled,
                                 const std::function<void(const std::string&)>& warn);

/// Replaces all the model's weights. Returns how many rows that took; zeros other than biases get none.
std::int64_t store_weights(const Connection& connection, const Unrolled& unrolled, Weights weights);

}  // namespace rsmap
