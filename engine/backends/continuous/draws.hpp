#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "support/random.hpp"

namespace rsmap::continuous {

/// Random numbers, with normal ones too.
class Draws : public Random {
 public:
  using Random::Random;

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  std::vector<double> normals(size_t count) {
    std::vector<double> values(count);
    for (double& value : values) value = normal();
    return values;
  }
};

}  // namespace rsmap::continuous
