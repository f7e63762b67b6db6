#pragma once

#include <cmath>

namespace rsmap::sensors {

/// To four decimals, which for metres is a tenth of a millimetre, and never minus zero.
inline double rounded(double number) { return std::round(number * 1e4) / 1e4 + 0.0; }

}  // namespace rsmap::sensors
