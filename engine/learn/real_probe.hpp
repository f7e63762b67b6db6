#pragma once

#include <functional>

#include "backends/continuous/real_model.hpp"

// The features of cliques that are programs rather than tables show only when they are run.
namespace rsmap {

/// Turns what one clique adds to the totals of its template's weights into a value for each feature.
class FeatureReader {
 public:
  explicit FeatureReader(const Cliques& cliques) : cliques_(cliques) {}
  std::vector<double> read(const std::function<void(std::span<double> totals)>& add_features);

 private:
  const Cliques& cliques_;
  std::vector<double> totals_;
};

/// The known label, or else one that changes with the variable and the trial.
inline int some_label(const Network& network, const Evidence& evidence, int variable, int trial) {
  return evidence[variable] != unknown ? evidence[variable] : (variable + trial) % network.cardinality[variable];
}

/// Runs single REAL cliques at chosen values.
class RealProbe {
 public:
  struct Sample {
    std::vector<int> cliques;
    /// How many of the template's cliques each one represents.
    double stands_for = 1;
  };

  /// The arguments must outlive it.
  RealProbe(const Network& network, const Evidence& evidence, const RealEvidence& real_evidence);

  /// Some of a template's cliques; those whose reals are all known, if it has any.
  [[nodiscard]] Sample sample(size_t in_template) const;
  /// For each of the clique's reals: its known value, its START, or the mean of the known ones.
  [[nodiscard]] std::vector<double> usual_values(int clique) const;
  [[nodiscard]] std::vector<double> features(int clique, std::span<const double> values, int trial,
                                             FeatureReader& reader) const;

  /// With no weights, the integral over a real diverges. So a weight of 0 whose feature only ever bends one way, as a
  /// square does, is given the value that would suit a Gaussian.
  void guess_weights(std::span<double> weights) const;

 private:
  const Network& network_;
  const Evidence& evidence_;
  const RealEvidence& real_evidence_;
  continuous::RealModel all_unknown_;
  std::vector<double> no_weights_;
  double mean_ = 0;
};

}  // namespace rsmap
