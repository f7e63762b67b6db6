#pragma once

#include "backends/registry.hpp"

namespace rsmap {

Backend fft_backend();

}  // namespace rsmap
