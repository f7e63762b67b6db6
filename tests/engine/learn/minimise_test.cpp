#include "learn/minimise.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace rsmap::test {
namespace {

Minimum run(const Differentiable& function, std::vector<double> start, std::span<const float> l1 = {},
            int iterations = 500) {
  return minimise(function, std::move(start), {iterations, 1e-10, l1, Control()});
}

Height rosenbrock(std::span<const double> point, std::span<double> gradient) {
  const double valley = point[1] - point[0] * point[0];
  gradient[0] = -400 * valley * point[0] - 2 * (1 - point[0]);
  gradient[1] = 200 * valley;
  return {100 * valley * valley + std::pow(1 - point[0], 2)};
}

}  // namespace

TEST_CASE("L-BFGS follows a curved valley, and says when it runs out of iterations") {
  const Minimum minimum = run(rosenbrock, {-1.2, 1});
  CHECK(minimum.ending == Minimum::Ending::converged);
  CHECK(minimum.point[0] == doctest::Approx(1));
  CHECK(minimum.point[1] == doctest::Approx(1));
  CHECK(run(rosenbrock, {-1.2, 1}, {}, 5).ending == Minimum::Ending::iteration_limit);
}

TEST_CASE("an L1 term gives the soft threshold, with exact zeros, for short and long vectors") {
  for (const size_t size : {40, 100000}) {
    const auto centre = [](size_t i) { return std::sin(static_cast<double>(i % 40)) * 3; };
    const auto bend = [](size_t i) { return 1 + static_cast<double>(i % 4); };
    const auto bowl = [&](std::span<const double> point, std::span<double> gradient) {
      double value = 0;
      for (size_t i = 0; i < size; ++i) {
        gradient[i] = bend(i) * (point[i] - centre(i));
        value += gradient[i] * (point[i] - centre(i)) / 2;
      }
      return Height{value};
    };
    const Minimum minimum = run(bowl, std::vector<double>(size, 1), std::vector<float>(size, 2.5));
    for (size_t i = size - 40; i < size; ++i) {
      const double expected = std::copysign(std::max(0.0, std::abs(centre(i)) - 2.5 / bend(i)), centre(i));
      CHECK(std::abs(minimum.point[i] - expected) <= (expected == 0 ? 0 : 1e-4));
    }
  }
}

TEST_CASE("steps keep to where the function is defined") {
  const auto barrier = [](std::span<const double> point, std::span<double> gradient) {
    gradient[0] = 1000 - 1 / point[0];
    return Height{point[0] > 0 ? 1000 * point[0] - std::log(point[0]) : HUGE_VAL};
  };
  CHECK(run(barrier, {5}).point[0] * 1000 == doctest::Approx(1));
}

TEST_CASE("gradients alone lead to the minimum where the values are noise") {
  std::mt19937 random(3);
  const auto noisy = [&](std::span<const double> point, std::span<double> gradient) {
    gradient[0] = std::tanh(point[0] - 3);
    gradient[1] = 10 * (point[1] + 1);
    return Height{static_cast<double>(random() % 100), Height::Quality::noisy};
  };
  const Minimum minimum = run(noisy, {0, 0});
  CHECK(minimum.point[0] == doctest::Approx(3));
  CHECK(minimum.point[1] == doctest::Approx(-1));
}

}  // namespace rsmap::test
