#pragma once

#include <memory>
#include <span>
#include <vector>

#include "network/backend_choice.hpp"

namespace rsmap {

using Weights = std::span<const double>;

/// Whether to sum over worlds, for marginals, or to maximise, for the best world.
enum class Reduction { sum, max };

/// Follows one clique's score as its labels change. Use one for each thread.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// `position` is a place in LargeClique::variables.
  virtual void set(int position, int label) = 0;
  virtual double score() = 0;
  /// Adds `share` times each feature's value to its weight's place.
  virtual void add_features(double share, std::span<double> totals) = 0;
};

/// A clique that is no table: an aggregate over many variables, or REAL variables seen from their discrete neighbours.
class LargeClique {
 public:
  virtual ~LargeClique() = default;

  /// Starts with these labels, one for each variable. `reduction` says what becomes of REAL variables inside.
  [[nodiscard]] virtual std::unique_ptr<Scorer> scorer(Weights weights, std::span<const int> labels,
                                                       Reduction reduction) const = 0;

  /// Distinct, and discrete.
  std::vector<int> variables;
  /// The template, for messages.
  std::string name;
  /// Always names a backend.
  BackendChoice backend;
};

using LargeCliques = std::vector<std::shared_ptr<LargeClique>>;

}  // namespace rsmap
