#pragma once

#include <cstdint>
#include <cstring>

// Arithmetic on rounded residuals, which lie in packs of some pulls followed by as many curvatures.
namespace rsmap::boosting {

template <class Ints, size_t Lanes>
struct PackedSums {
  static constexpr size_t lanes = Lanes;

  /// The same width, as a constant where it is one.
  static constexpr size_t known_width(size_t width) { return lanes == 1 ? 2 : width; }

  static void copy(std::int32_t* to, const std::int32_t* from, size_t width) {
    combine(to, from, width, [](Ints /*old*/, Ints other) { return other; });
  }
  static void add(std::int32_t* to, const std::int32_t* from, size_t width) {
    combine(to, from, width, [](Ints old, Ints other) { return old + other; });
  }
  static void subtract(std::int32_t* to, const std::int32_t* from, size_t width) {
    combine(to, from, width, [](Ints old, Ints other) { return old - other; });
  }

  static Ints load(const std::int32_t* from) {
    Ints values;
    std::memcpy(&values, from, sizeof values);
    return values;
  }

 private:
  template <class Operation>
  static void combine(std::int32_t* to, const std::int32_t* from, size_t width, const Operation& operation) {
    for (size_t i = 0; i < known_width(width); i += sizeof(Ints) / sizeof(std::int32_t)) {
      const Ints result = operation(load(to + i), load(from + i));
      std::memcpy(to + i, &result, sizeof result);
    }
  }
};

using TwoInts = std::int32_t __attribute__((vector_size(8)));
using FourInts = std::int32_t __attribute__((vector_size(16)));

struct OneLane : PackedSums<TwoInts, 1> {
  using Floats = float;
  static Floats floats(const std::int32_t* from) { return static_cast<float>(*from); }
  static float total(Floats values) { return values; }
};

struct FourLanes : PackedSums<FourInts, 4> {
  using Floats = float __attribute__((vector_size(16)));
  static Floats floats(const std::int32_t* from) { return __builtin_convertvector(load(from), Floats); }
  static float total(Floats values) { return (values[0] + values[1]) + (values[2] + values[3]); }
};

}  // namespace rsmap::boosting
