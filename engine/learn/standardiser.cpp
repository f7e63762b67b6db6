#include "learn/standardiser.hpp"

#include <algorithm>
#include <cmath>

#include "network/factor_graph.hpp"

namespace rsmap {
namespace {

constexpr size_t no_weight = SIZE_MAX;

/// Of a feature's non-zero values, by Welford's method.
struct Moments {
  long double count = 0;
  long double mean = 0;
  long double squared_deviations = 0;
  bool only_ones = true;
  bool varies = false;

  void add(double value, long double times) {
    const long double step = value - mean;
    count += times;
    mean += step * times / count;
    squared_deviations += times * step * (value - mean);
    only_ones = only_ones && value == 1;
  }
};

}  // namespace

Standardiser::Standardiser(const Network& network, std::span<const int> blocks) {
  for (const Cliques& cliques : network.templates) {
    if (cliques.learned()) measure(cliques, blocks);
  }
}

void Standardiser::measure(const Cliques& cliques, std::span<const int> blocks) {
  std::vector<int> uses(cliques.potentials.size());
  for (size_t clique = 0; clique < cliques.size(); ++clique) {
    const std::span<const int> variables = cliques.variables[clique];
    const auto in_block = [&](int variable) { return blocks[variable] != Conditioning::left_out; };
    uses[cliques.potential_of[clique]] += std::any_of(variables.begin(), variables.end(), in_block) ? 1 : 0;
  }
  std::vector<Moments> moments(cliques.features.size());
  for (size_t index = 0; index < uses.size(); ++index) {
    const Potential& potential = cliques.potentials[index];
    for (int list = 0; uses[index] > 0 && list <= cliques.patterns[potential.pattern].case_count; ++list) {
      for (const FeatureValue item : cliques.feature_lists[potential.first + list]) {
        moments[item.feature].add(item.value, uses[index]);
        moments[item.feature].varies |= list > 0;
      }
    }
  }
  for (size_t index = 0; index < moments.size(); ++index) {
    const Feature& feature = cliques.features[index];
    Moments own = moments[index];
    if (own.only_ones) continue;  // an indicator has no unit
    const bool centred = feature.role == Feature::Role::number && !own.varies;
    const long double missing = feature.missing < 0 ? 0 : moments[feature.missing].count;
    if (centred) own.add(0, std::max(0.0L, moments[Cliques::bias].count - missing - own.count));
    const long double variance = own.squared_deviations / own.count;
    const bool spreads = centred && variance > 1e-28L * own.mean * own.mean;
    adjustments_.push_back({cliques.weight_index(index, 0), cliques.weight_index(Cliques::bias, 0),
                            feature.missing < 0 ? no_weight : cliques.weight_index(feature.missing, 0),
                            cliques.weight_rows, centred ? static_cast<double>(own.mean) : 0,
                            static_cast<double>(std::sqrt(spreads ? variance : variance + own.mean * own.mean))});
  }
}

void Standardiser::to_weights(std::span<const double> parameters, std::span<double> weights) const {
  std::copy(parameters.begin(), parameters.end(), weights.begin());
  for (const Adjustment& adjustment : adjustments_) {
    for (size_t row = 0; row < adjustment.rows; ++row) {
      const double shift = (weights[adjustment.feature + row] /= adjustment.scale) * adjustment.mean;
      weights[adjustment.bias + row] -= shift;
      if (adjustment.missing != no_weight) weights[adjustment.missing + row] += shift;
    }
  }
}

void Standardiser::to_parameter_gradient(std::span<double> gradient) const {
  for (const Adjustment& adjustment : adjustments_) {
    for (size_t row = 0; row < adjustment.rows; ++row) {
      const double present =
          gradient[adjustment.bias + row] - (adjustment.missing == no_weight ? 0 : gradient[adjustment.missing + row]);
      gradient[adjustment.feature + row] =
          (gradient[adjustment.feature + row] - adjustment.mean * present) / adjustment.scale;
    }
  }
}

}  // namespace rsmap
