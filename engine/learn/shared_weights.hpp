#pragma once

#include "learn/feature_survey.hpp"
#include "support/hash.hpp"

namespace rsmap {

/// One set of weights for several networks of the same templates, each of which numbers its features in its own way.
class SharedWeights {
 public:
  /// There is a survey for each network.
  SharedWeights(std::span<const Network* const> networks, std::span<const FeatureSurvey> surveys);

  /// Calls visit(index among the network's own weights, index among the shared ones).
  template <class Visit>
  void for_each_weight(size_t network, const Visit& visit) const {
    for (size_t own = 0; own < places_[network].size(); ++own) visit(own, places_[network][own]);
  }

  /// Has the features of them all, and no cliques.
  Network layout;
  FeatureSurvey survey;

 private:
  /// Returns the shared number of each feature.
  std::vector<int> merge(size_t index, const Cliques& cliques, const TemplateSurvey& own);

  std::vector<TextMap<int>> numbers_;
  Lists<size_t> places_;
};

}  // namespace rsmap
