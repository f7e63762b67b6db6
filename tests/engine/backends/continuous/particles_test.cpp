#include "sample_model.hpp"
#include "support/parallel.hpp"

namespace rsmap::test {
namespace {

/// Positions on a line, each with its distance from the origin measured and a faint preference for one side.
/// Neighbours lie close, and in a ring so do the two ends.
struct Walk {
  int size;
  bool is_ring = false;
  /// Only every so many positions are measured.
  int measured_every = 1;

  [[nodiscard]] SampleModel model(std::string_view link_backend = "") const {
    SampleModel sample(size);
    for (int i = 0; i < size; i += measured_every) {
      sample.add([&](CliqueText& text) { return text.real(i).absolute().near(range(i), 0.4) + text.real(i) * tilt; },
                 "particles");
    }
    for (int i = is_ring ? 0 : 1; i < size; ++i) {
      sample.add([&](CliqueText& text) { return (text.real(i) - text.real((i + size - 1) % size)).near(0, stride); },
                 link_backend);
    }
    return sample;
  }

  /// The integral of x[which] to that power, on a grid.
  [[nodiscard]] double integral(int which, int power) const {
    constexpr int count = 45;
    constexpr double spacing = 0.2;
    const auto at = [](int index) { return (index - (count - 1) / 2.0) * spacing; };
    std::vector<double> link(count);
    for (int gap = 0; gap < count; ++gap) link[gap] = std::exp(-std::pow(gap * spacing / stride, 2) / 2);
    std::vector<std::vector<double>> own(size, std::vector<double>(count));
    for (int i = 0; i < size; ++i) {
      for (int a = 0; a < count; ++a) {
        const double score = tilt * at(a) - std::pow((std::abs(at(a)) - range(i)) / 0.4, 2) / 2;
        own[i][a] =
            spacing * (i % measured_every == 0 ? std::exp(score) : 1) * (i == which ? std::pow(at(a), power) : 1);
      }
    }
    double total = 0;
    for (int first = 0; first < (is_ring ? count : 1); ++first) {
      std::vector<double> mass = own[0];
      for (int a = 0; a < count && is_ring; ++a) mass[a] *= a == first ? 1 : 0;
      for (int i = 1; i < size; ++i) {
        std::vector<double> next(count);
        for (int a = 0; a < count * count; ++a)
          next[a / count] += mass[a % count] * link[std::abs(a / count - a % count)];
        for (int a = 0; a < count; ++a) mass[a] = next[a] * own[i][a];
      }
      for (int a = 0; a < count; ++a) total += mass[a] * (is_ring ? link[std::abs(a - first)] : 1);
    }
    return total;
  }

  void check(const SampleModel::Result& result, double tolerance) const {
    const double z = integral(0, 0);
    CHECK(result.solution.outcome.status == Status::sampled);
    CHECK(result.solution.outcome.sampling_error.value() < tolerance);
    CHECK(result.log_z() == within(std::log(z), tolerance));
    for (const int i : {0, 1, size - 1}) {
      const double mean = integral(i, 1) / z;
      CHECK(result.reals.mean[i] == within(mean, tolerance));
      CHECK(result.reals.sd[i] == within(std::sqrt(integral(i, 2) / z - mean * mean), tolerance));
    }
  }

  static double range(int i) { return 1.5 + 0.3 * std::sin(i); }
  static constexpr double tilt = 0.05;
  static constexpr double stride = 0.8;
};

}  // namespace

TEST_CASE("particles on a chain agree with quadrature") {
  const Walk walk{12};
  walk.check(walk.model().solve(), 0.02);
}

TEST_CASE("particles on a ring agree with quadrature") {
  const Walk walk{5, true};
  walk.check(walk.model().solve(), 0.05);
}

TEST_CASE("particles and Gaussian parts exchange messages") {
  const Walk walk{13, false, 3};
  walk.check(walk.model("gaussian").solve(), 0.03);
}

TEST_CASE("particles depend on the seed, and not on the threads") {
  SampleModel sample = Walk{5}.model();
  std::array<std::vector<double>, 2> means;
  with_threads(1, [&] { means[0] = sample.solve().reals.mean; });
  with_threads(2, [&] { means[1] = sample.solve().reals.mean; });
  CHECK(means[0] == means[1]);
  sample.options.seed = 1;
  CHECK(sample.solve().reals.mean != means[0]);
}

TEST_CASE("both backends say when the time ran out, and stop when interrupted") {
  for (const char* backend : {"gaussian", "particles"}) {
    SampleModel sample(1);
    sample.add([](CliqueText& text) { return text.real(0).call("exp").near(50, 1) + text.real(0).near(0, 9); },
               backend);
    sample.network.real.start = {1};
    sample.options.control.set_timeout(0);
    CHECK(sample.solve().solution.outcome.status == Status::not_converged);
    const Interruption interrupted(true);
    sample.options.control = Control(interrupted, {});
    CHECK_THROWS_WITH((void)sample.solve(), "interrupted");
  }
}

}  // namespace rsmap::test
