#pragma once

#include "backends/registry.hpp"

namespace rsmap {

Backend gaussian_backend();
Backend particles_backend();

}  // namespace rsmap
