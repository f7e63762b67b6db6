#include "backends/continuous/draws.hpp"
#include "backends/continuous/gaussian/objective.hpp"
#include "sample_model.hpp"

namespace rsmap::test {
namespace {

using namespace continuous;

/// Compares the gradient with differences of scores, and the Hessian with differences of gradients.
void check_derivatives(const SampleModel& sample, const Point& point) {
  constexpr double step = 1e-4;
  const RealModel model(sample.network, sample.real_evidence, sample.options);
  const Group group(model, {0});
  Objective objective(group, {});
  const double score = objective.expand(point, Curvature::exact);
  REQUIRE(score == objective.score(point));
  const std::vector<double> gradient = objective.gradient;
  const std::vector<double> entries = objective.precision.entries;
  for (int j = 0; j < group.size(); ++j) {
    Point moved = point;
    moved[j] = point[j] + step;
    const double above = objective.expand(moved, Curvature::gauss_newton);
    const std::vector<double> gradient_above = objective.gradient;
    moved[j] = point[j] - step;
    const double below = objective.expand(moved, Curvature::gauss_newton);
    CHECK(gradient[j] == doctest::Approx((above - below) / (2 * step)).epsilon(1e-4));
    for (int i = 0; i < group.size(); ++i) {
      const double bend = (gradient_above[i] - objective.gradient[i]) / (2 * step);
      CHECK(-entries[objective.precision.slot(i, j)] == doctest::Approx(bend).epsilon(1e-4));
    }
  }
}

Term random_term(CliqueText& text, Draws& draws, int depth) {
  using Op = Instruction::Op;
  if (depth == 0) return text.real(draws.below(3)) * draws.normal();
  const Term a = random_term(text, draws, depth - 1);
  const Term b = draws.below(4) == 0 ? a : random_term(text, draws, depth - 1);
  const std::array<std::function<Term()>, 10> forms{
      [&] { return a + b; }, [&] { return a - b.call("cos"); }, [&] { return a * b; },
      [&] { return a / (b.squared() + 1); }, [&] { return a.absolute() * b; },
      [&] { return a.with(Op::minimum, b.call("sin")); }, [&] { return a.with(Op::maximum, b * 0.5); },
      [&] { return (a * a + 1).call("ln") + b.call("tanh"); },
      // The branch that is not taken is NaN.
      [&] { return a.with(Op::less, text.number(0)).choose((a * -1 + 0.5).call("sqrt"), (a + 0.5).call("sqrt") * b); },
      [&] { return a.call("atan2", b * b + 0.5); }};
  return forms[draws.below(forms.size())]();
}

}  // namespace

TEST_CASE("every math function has the right derivatives") {
  for (const MathFunction& function : math_functions()) {
    CAPTURE(function.name);
    for (const double offset : {0.0, 1.0}) {  // one or the other is in any function's domain
      const double argument = 0.31 * 0.83 + offset;
      if (function.unary && std::isnan(function.unary(argument))) continue;
      SampleModel sample(2);
      sample.add([&](CliqueText& text) {
        const Term a = text.real(0) * text.real(1) + offset;
        return a.call(function.name, function.binary ? std::optional(text.real(1) * 0.7) : std::nullopt) * a;
      });
      check_derivatives(sample, {0.31, 0.83});
    }
  }
}

TEST_CASE("random programs have the right derivatives") {
  Draws draws(1);
  for (int trial = 0; trial < 100; ++trial) {
    CAPTURE(trial);
    SampleModel sample(3);
    sample.add([&](CliqueText& text) { return random_term(text, draws, 3); });
    check_derivatives(sample, draws.normals(3));
  }
}

TEST_CASE("Gauss-Newton treats residuals as linear, and a robust loss as a weight") {
  SampleModel sample(2);
  sample.add([](CliqueText& text) {
    const Term first = text.real(0).call("sin");
    const Term second = text.real(1).call("exp");
    return (first.squared() * 3 + first * second * 2 + second * second + 1).call("ln") * -1;
  });
  const RealModel model(sample.network, sample.real_evidence, sample.options);
  const Group group(model, {0});
  Objective objective(group, {});
  const double weight = std::exp(objective.expand({0.4, -0.2}, Curvature::gauss_newton));
  const auto entry = [&](int i, int j) { return objective.precision.entries[objective.precision.slot(i, j)]; };
  CHECK(entry(0, 0) == doctest::Approx(weight * 6 * std::pow(std::cos(0.4), 2)));
  CHECK(entry(0, 1) == doctest::Approx(weight * 2 * std::cos(0.4) * std::exp(-0.2)));
  CHECK(entry(1, 1) == doctest::Approx(weight * 2 * std::exp(-0.4)));
}

}  // namespace rsmap::test
