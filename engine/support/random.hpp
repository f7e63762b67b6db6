#pragma once

#include <cstdint>

#include "support/hash.hpp"

namespace rsmap {

/// SplitMix64: fast enough for a sampler's inner loop, and unlike the standard distributions the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) { state_ = next(); }
  /// One of many independent streams with the same seed.
  Random(std::uint64_t seed, std::uint64_t stream) : Random(mix_hash(Random(seed).next(), stream)) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31U);
  }
  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(static_cast<std::int64_t>(next() >> 12U)) + 0.5) * 0x1p-52; }
  int below(size_t count) { return static_cast<int>(((next() >> 32U) * count) >> 32U); }

  /// A position, in proportion to weights that add up to `total`. Never one of weight 0.
  int choose(std::span<const double> weights, double total) {
    double left = uniform() * total;
    int chosen = 0;
    for (int i = 0; i < std::ssize(weights) && left > 0; left -= weights[i++]) chosen = weights[i] > 0 ? i : chosen;
    return chosen;
  }

 private:
  std::uint64_t state_;
};

}  // namespace rsmap
