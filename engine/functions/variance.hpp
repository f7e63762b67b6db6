#pragma once

#include "sql/connection.hpp"

namespace rsmap {

/// The aggregate and window function variance(x), of the population.
void register_variance(const Connection& connection);

}  // namespace rsmap
