#include "backends/continuous/algebra/matrix.hpp"
#include "backends/continuous/draws.hpp"
#include "sample_model.hpp"

namespace rsmap::test {
namespace {

using namespace continuous;

/// A sum of squares, kept both as a network and as dense matrices.
struct LinearModel {
  explicit LinearModel(int size) : sample(size), precision(size, size), slope(size, 1) {}

  void note(const Matrix& row, double target) {
    for (int j = 0; j < row.rows(); ++j) {
      if (row(j) != 0) add_scaled(precision.column(j), row.column(0), row(j));
    }
    slope.add(row, target);
    constant -= target * target / 2;
  }

  void observe(const std::vector<std::pair<int, double>>& coefficients, double target) {
    Matrix row(slope.rows(), 1);
    sample.add([&](CliqueText& text) {
      Term sum = text.number(0);
      for (const auto& [variable, coefficient] : coefficients) {
        sum = sum + text.real(variable) * coefficient;
        row(variable) += coefficient;
      }
      return sum.near(target, 1);
    });
    note(row, target);
  }

  /// Minus half the squared deviations from their mean.
  void pull_together(int first, int end) {
    sample.add([&](CliqueText& text) {
      Term sum = text.number(0);
      for (int variable = first; variable < end; ++variable) sum = sum + text.real(variable);
      const Term mean = sum * (1.0 / (end - first));
      Term total = text.number(0);
      for (int variable = first; variable < end; ++variable) total = total + (text.real(variable) - mean).near(0, 1);
      return total;
    });
    for (int j = first; j < end; ++j) {
      for (int i = first; i < end; ++i) precision(i, j) += (i == j ? 1 : 0) - 1.0 / (end - first);
    }
  }

  void check() const {
    const SquareRoot root = square_root(precision).value();
    const Matrix covariance = root.inverse();
    const Matrix mean = covariance * slope;
    const SampleModel::Result result = sample.solve();
    CHECK(result.solution.outcome.status == Status::exact);
    const double log_volume = (mean.rows() * std::log(2 * std::numbers::pi) - root.log_determinant) / 2;
    CHECK(result.log_z() == within(constant + dot(mean, slope) / 2 + log_volume, 1e-7));
    for (int i = 0; i < mean.rows(); ++i) {
      CHECK(result.reals.mean[i] == within(mean(i), 1e-8));
      CHECK(result.reals.sd[i] == within(std::sqrt(covariance(i, i)), 1e-8));
    }
  }

  SampleModel sample;
  Matrix precision;
  Matrix slope;
  double constant = 0;
};

LinearModel random_model(int size, int link_count, Draws& draws) {
  LinearModel model(size);
  const auto any = [&] { return std::pair(draws.below(size), draws.normal()); };
  for (int i = 0; i < size; ++i) model.observe({{i, 0.3}}, draws.normal());
  for (int i = 0; i < link_count; ++i) model.observe({any(), any(), any()}, draws.normal());
  return model;
}

}  // namespace

TEST_CASE("quadratic scores agree with dense algebra") {
  Draws draws(2);
  for (const auto& [size, link_count] : {std::pair(1, 2), {7, 5}, {40, 10}, {60, 45}, {130, 500}})
    random_model(size, link_count, draws).check();
}

TEST_CASE("wide aggregates agree with dense algebra") {
  Draws draws(3);
  LinearModel model = random_model(220, 60, draws);
  model.pull_together(0, 130);
  model.pull_together(100, 220);
  model.pull_together(20, 50);
  model.check();
}

TEST_CASE("a wide sum can be the only anchor") {
  constexpr int size = 150;
  LinearModel model(size);
  for (int i = 1; i < size; ++i) model.observe({{i, 1}, {i - 1, -1}}, 0.1);
  CHECK_THROWS_AS((void)model.sample.solve(), RealFailure);
  model.pull_together(0, size);
  CHECK_THROWS_AS((void)model.sample.solve(), RealFailure);
  std::vector<std::pair<int, double>> all(size);
  for (int i = 0; i < size; ++i) all[i] = {i, 0.01};
  model.observe(all, 3);
  model.check();
}

TEST_CASE("rounding does not hide a missing anchor, and a weak anchor is enough") {
  Draws draws(4);
  for (int trial = 0; trial < 30; ++trial) {
    SampleModel sample(25);
    for (int i = 1; i < 25; ++i) {
      const double sd = std::pow(10, 3 * draws.uniform() - 2);
      const int other = draws.below(i);
      sample.add([&](CliqueText& text) { return (text.real(i) - text.real(other)).near(1, sd); });
    }
    CHECK_THROWS_AS((void)sample.solve(), RealFailure);
    sample.add([](CliqueText& text) { return text.real(0).near(5e6, 1000); });
    const SampleModel::Result result = sample.solve();
    CHECK(result.reals.mean[0] == within(5e6, 0.1));
    CHECK(result.reals.sd[0] == within(1000, 1));
  }
}

TEST_CASE("a group that is over the memory budget is refused") {
  Draws draws(5);
  LinearModel model = random_model(200, 600, draws);
  model.sample.options.memory_bytes = 1e5;
  CHECK_THROWS_WITH_AS((void)model.sample.solve(), doctest::Contains("memory budget"), RealFailure);
  CHECK(plan_reals(model.sample.network, model.sample.real_evidence, model.sample.options).bytes > 1e5);
}

}  // namespace rsmap::test
