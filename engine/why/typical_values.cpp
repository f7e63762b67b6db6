#include "why/typical_values.hpp"

#include <cmath>

namespace rsmap {

std::vector<double> typical_values(const Cliques& cliques) {
  struct Tally {
    double count = 0;
    double sum = 0;
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
  };
  std::vector<Tally> tallies(cliques.features.size());
  for (size_t clique = 0; cliques.learned() && clique < cliques.size(); ++clique) {
    for (const FeatureValue item : cliques.feature_lists[cliques.potentials[cliques.potential_of[clique]].first]) {
      Tally& tally = tallies[item.feature];
      const double value = item.value;
      tally = {tally.count + 1, tally.sum + value, std::min(tally.least, value), std::max(tally.most, value)};
    }
  }
  std::vector<double> means(tallies.size(), NAN);
  for (size_t index = 0; index < tallies.size(); ++index) {
    const Feature& feature = cliques.features[index];
    const Tally& tally = tallies[index];
    // Zeros are not listed.
    const double present =
        static_cast<double>(cliques.size()) - (feature.missing < 0 ? 0 : tallies[feature.missing].count);
    const bool is_measurement = tally.least < tally.most || (tally.count < present && tally.most != 1);
    if (feature.role == Feature::Role::number && tally.count > 0 && is_measurement) means[index] = tally.sum / present;
  }
  return means;
}

}  // namespace rsmap
