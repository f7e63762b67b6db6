#pragma once

#include "backends/registry.hpp"

namespace rsmap {

Backend junction_tree_backend();

}  // namespace rsmap
