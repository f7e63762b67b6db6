#pragma once

#include "backends/continuous/hybrid/real_clique.hpp"

namespace rsmap::continuous {

/// A clique under one set of weights, with some of its labels fixed.
struct Task {
  const RealClique& clique;
  Weights weights;
  Reduction reduction;
  /// The discrete variables that are not fixed. Fields and beliefs have a number for each label of each in turn.
  std::vector<int> free;
  /// Where each one's labels start there; an extra entry ends the last.
  std::vector<size_t> first_label;
  /// For each of the group's discrete variables.
  std::vector<int> labels;

  template <class Array>
  [[nodiscard]] auto of(size_t variable, Array&& values) const {
    return std::span(values).subspan(first_label[variable], first_label[variable + 1] - first_label[variable]);
  }
  /// The labels, with each free variable at its highest field.
  [[nodiscard]] std::vector<int> favourites(std::span<const double> fields) const {
    std::vector<int> result = labels;
    for (size_t variable = 0; variable < free.size(); ++variable) {
      const std::span<const double> own = of(variable, fields);
      result[free[variable]] = static_cast<int>(std::max_element(own.begin(), own.end()) - own.begin());
    }
    return result;
  }
};

/// One way to pass messages between a group's reals and its free discrete variables.
class Coupling {
 public:
  Coupling() = default;
  Coupling(const Coupling&) = delete;
  Coupling& operator=(const Coupling&) = delete;
  virtual ~Coupling() = default;

  /// Works towards the answer under these fields. Returns the largest change within.
  virtual double update(std::span<const double> fields, double damping) = 0;
  /// Fields included.
  virtual std::vector<double> log_beliefs(std::span<const double> fields) = 0;
  /// Returns log Z. The posterior goes to the clique's record if it has one, and else to `totals` if there are any.
  virtual double finish(std::span<const double> fields, std::span<double> totals) = 0;
  /// Null if true scores are cheap enough.
  virtual std::shared_ptr<const Sketch> sketch() { return nullptr; }

  /// Without log Z.
  Outcome outcome;
};

/// Exact, by a fit for every combination of labels. The task outlives each of these.
std::unique_ptr<Coupling> couple_by_enumeration(const Task& task);
/// Expectation propagation. Null if a member has too many labels or reals for that.
std::unique_ptr<Coupling> couple_by_moments(const Task& task);
/// The discrete variables join the particles' own graph.
std::unique_ptr<Coupling> couple_by_particles(const Task& task);
/// Gibbs sampling of the labels, with the reals integrated out. It can take anything, slowly.
std::unique_ptr<Coupling> couple_by_sampling(const Task& task);

}  // namespace rsmap::continuous
