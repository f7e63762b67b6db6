#include "spn/weights.hpp"

#include <fmt/core.h>

#include "support/parallel.hpp"

namespace rsmap::spn {
namespace {

/// How often each child of each sum, and each label of each leaf, is expected among some examples.
class Counts {
 public:
  explicit Counts(const Circuit& circuit) : circuit_(circuit) {
    for (const Unit& unit : circuit.units) of_unit.emplace_back(unit.probabilities.size());
  }

  /// Returns the examples' log-probability.
  double add(std::span<const Example> examples) {
    double total = 0;
    for (const Example& example : examples) {
      total += example.weight * passes_.up(circuit_, example.labels);
      passes_.down(circuit_);
      for (size_t index = 0; index < of_unit.size(); ++index) {
        const Unit& unit = circuit_.units[index];
        // An unknown label adds nothing, which has the same fixed points as adding its expectation.
        if (unit.kind == Unit::Kind::leaf && example.labels[unit.position] >= 0)
          of_unit[index][example.labels[unit.position]] += example.weight * passes_.flows[index];
        for (size_t i = 0; unit.kind == Unit::Kind::sum && i < unit.children.size(); ++i)
          of_unit[index][i] += example.weight * passes_.flows[unit.children[i]];
      }
    }
    return total;
  }

  std::vector<std::vector<double>> of_unit;

 private:
  const Circuit& circuit_;
  Passes passes_;
};

/// Returns the objective from before the step.
double step(Circuit& circuit, const Examples& examples, double smoothing) {
  constexpr size_t most_parts = 16;
  constexpr size_t least_grain = 256;
  const size_t grain = std::max(least_grain, examples.size() / most_parts + 1);
  std::vector<Counts> parts(examples.size() / grain + 1, Counts(circuit));
  double objective = -parallel_sum(examples.size(), grain, [&](size_t begin, size_t end) {
    return parts[begin / grain].add(std::span(examples).subspan(begin, end - begin));
  });
  for (size_t index = 0; index < circuit.units.size(); ++index) {
    Unit& unit = circuit.units[index];
    if (unit.kind == Unit::Kind::product) continue;
    const double imagined = smoothing / static_cast<double>(unit.probabilities.size());
    std::vector<double> amounts(unit.probabilities.size(), imagined);
    for (size_t i = 0; i < amounts.size(); ++i) {
      objective -= imagined * unit.log_probabilities[i];
      for (const Counts& part : parts) amounts[i] += part.of_unit[index][i];
    }
    unit.set_probabilities(std::move(amounts));
  }
  return objective;
}

}  // namespace

Minimum fit_weights(Circuit& circuit, const Examples& examples, const Fitting& fitting) {
  Minimum minimum{.value = -impossible, .ending = Minimum::Ending::iteration_limit};
  while (minimum.iterations < fitting.iterations && minimum.ending != Minimum::Ending::converged) {
    fitting.control.proceed([&] { return fmt::format("sum-product network, step {}", minimum.iterations); });
    const double objective = step(circuit, examples, fitting.smoothing);
    if (minimum.value - objective <= fitting.tolerance * objective) minimum.ending = Minimum::Ending::converged;
    minimum.value = objective;
    ++minimum.iterations;
  }
  return minimum;
}

}  // namespace rsmap::spn
