#pragma once

#include "sql/connection.hpp"

namespace rsmap::spatiograms {

void register_aggregates(const Connection& connection);
void register_scalars(const Connection& connection);

}  // namespace rsmap::spatiograms
