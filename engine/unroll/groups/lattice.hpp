#pragma once

#include <optional>

#include "support/lists.hpp"

namespace rsmap {

/// Packs several sums over the same variables into one whole number, as the digits of a mixed radix.
/// Sums that move together share a digit.
class Lattice {
 public:
  /// A sum is base + scale * its digit; a constant one has the digit -1.
  struct Sum {
    int digit = -1;
    double base = 0;
    double scale = 0;
  };

  /// `first_term` says where each variable's labels start among the terms of one of the `copies`, and ends the last.
  Lattice(std::vector<size_t> first_term, size_t copies) : first_term_(std::move(first_term)), copies_(copies) {}

  /// `terms` has what each label of each variable adds, copy after copy. Empty if they have no common unit.
  std::optional<Sum> add(std::vector<double> terms);
  /// For counts of which it only matters whether they are positive; the result may be any sum that is when they are.
  std::optional<Sum> add_presence(std::vector<double> terms);

  /// How many whole numbers there are, as a real so that it cannot overflow.
  [[nodiscard]] double range() const;
  [[nodiscard]] Lists<int> steps(size_t copy) const;
  [[nodiscard]] double value(const Sum& sum, size_t packed) const;

 private:
  struct Digit {
    std::vector<double> steps;
    double stride;
    double range;
  };

  /// Calls visit(term) for each term of the variable, in every copy.
  template <class Visit>
  void for_each_term(size_t variable, const Visit& visit) const;
  double take_out_minima(std::vector<double>& terms) const;

  std::vector<size_t> first_term_;
  size_t copies_;
  std::vector<Digit> digits_;
};

}  // namespace rsmap
