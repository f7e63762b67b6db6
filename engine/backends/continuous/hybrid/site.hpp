#pragma once

#include "backends/continuous/algebra/precision.hpp"
#include "backends/continuous/hybrid/coupling.hpp"

namespace rsmap::continuous {

/// A few members that depend on the same free labels. Each combination of those is a *case*. Expectation propagation
/// stands one quadratic in for them all. Every quadratic here measures from the group's point of expansion.
class Site {
 public:
  Site(const Group& group, std::vector<int> discretes) : table(group, std::move(discretes)) {}

  /// Expands every case, and makes the held one the stand-in. Leaves the terms with the held case's labels.
  void expand(Terms& terms, const Point& point, std::vector<int>& labels);
  void hold_likeliest(Terms& terms, std::vector<int>& labels);
  /// Given the group's Gaussian over these reals, works out what it would be with each case in place of the stand-in.
  /// The table gets the ratios of the integrals or peaks, and NaN for a case that leaves a real adrift.
  void weigh(std::span<const double> means, const Matrix& covariance, Reduction reduction);
  /// Moves the stand-in that far towards the one that gives the mixture's moments. Returns the whole distance.
  double match(double step);
  /// Keeps the table as it is, but with the held case as the stand-in, and stops taking part.
  void fall_asleep();

  /// Raises the group's variances to those of the mixture of the cases.
  void widen(std::span<double> variances) const;
  /// `point` is the point of expansion; it is borrowed, and given back as it was.
  void add_features(Terms& terms, Point& point, std::vector<int>& labels, std::span<double> totals) const;
  [[nodiscard]] bool holds_a_constant() const;
  /// The probability of the cases that are not held.
  [[nodiscard]] double doubt() const;
  /// Adds what the stand-in has beyond the held case.
  void add_excess(std::span<double> gradient, Precision& precision) const;

  std::vector<int> members;
  std::vector<int> reals;
  LabelTable table;
  /// For each case.
  std::vector<double> probabilities;
  /// The case under which the group's peak is found.
  size_t held = 0;
  int changes_of_mind = 0;
  bool asleep = false;
  /// To blame for a NaN in the table.
  int adrift_real = 0;

 private:
  /// In units in which the group's Gaussian is the standard one.
  struct Gaussian {
    Matrix mean;
    Matrix covariance;
  };

  [[nodiscard]] Quadratic standardised(const Quadratic& quadratic) const;
  [[nodiscard]] Gaussian mixture() const;
  [[nodiscard]] Quadratic matching_stand_in() const;

  std::vector<Quadratic> cases_;
  Quadratic stand_in_;
  Matrix mean_;
  SquareRoot root_;
  std::vector<Gaussian> outcomes_;
};

/// Empty if a member with free labels has too many of those, or too many reals.
std::optional<std::vector<Site>> find_sites(const Task& task);

}  // namespace rsmap::continuous
