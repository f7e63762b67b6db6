#pragma once

#include <cmath>
#include <numbers>
#include <random>
#include <span>
#include <vector>

namespace rsmap::continuous {

/// Random numbers that are the same with every standard library.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : bits_(seed) {}

  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(bits_() >> 12U) + 0.5) * 0x1p-52; }
  size_t below(size_t limit) { return bits_() % limit; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  std::vector<double> normals(size_t count) {
    std::vector<double> values(count);
    for (double& value : values) value = normal();
    return values;
  }
  /// A position, by probabilities that add up to 1.
  int pick(std::span<const double> probabilities) {
    double left = uniform();
    int picked = 0;
    for (int i = 0; i < std::ssize(probabilities) && left > 0; left -= probabilities[i++]) {
      if (probabilities[i] > 0) picked = i;
    }
    return picked;
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace rsmap::continuous
