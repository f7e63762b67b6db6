#pragma once

#include "backends/continuous/algebra/cholesky.hpp"
#include "backends/continuous/algebra/matrix.hpp"

namespace rsmap::continuous {

/// The inverse covariance of a Gaussian: a sparse matrix over its variables and a few *wide* values. Those are linear
/// in the variables and numbered after them. They would make the matrix dense, so they enter as a correction of low
/// rank.
class Precision {
 public:
  /// As for Supernodes; `check` is given bytes.
  Precision(const Lists<int>& neighbours, int wide_count, const Supernodes::Check& check, const Control& control);

  static double bytes(double sparse_entries, size_t size, int wide_count);

  [[nodiscard]] int size() const { return shape_.size(); }
  /// Where the entry for two variables or wide values lies, in `entries` and in covariances().
  [[nodiscard]] size_t slot(int a, int b) const;
  /// Where `entries` holds the slope of a wide value, counted from 0, along a variable.
  [[nodiscard]] size_t slope_slot(int variable, int wide) const {
    return slot(variable, size() + wide) + border_size();
  }
  [[nodiscard]] double diagonal(int variable) const { return entries[diagonal_slots_[variable]]; }

  /// Factorises `entries`, with `added` on the diagonal if given. Returns whether that is positive definite.
  bool factorise(std::span<const double> added = {});
  /// After factorise() succeeded: whether it did so by more than the luck of rounding.
  bool is_firm();
  /// After either said no: a variable that is free to drift.
  [[nodiscard]] int loose_variable() const { return loose_variable_; }

  /// The rest need a successful factorise().
  [[nodiscard]] std::vector<double> solve(std::span<const double> right_side) const;
  /// Turns independent standard normal numbers into a draw with mean 0.
  [[nodiscard]] std::vector<double> colour(std::vector<double> noise) const;
  /// The logarithm of the integral of exp(-x'Px / 2).
  [[nodiscard]] double log_volume() const;
  /// For every pair that has a slot.
  [[nodiscard]] std::vector<double> covariances() const;

  std::vector<double> entries;

 private:
  /// A pivot that the sparse part lacks, lent to it and taken back by the correction.
  struct Loan {
    int place;
    double amount;
  };

  [[nodiscard]] size_t border_size() const { return static_cast<size_t>(wide_count_) * (size() + wide_count_); }
  [[nodiscard]] std::span<const double> slopes(int wide) const;
  [[nodiscard]] std::vector<double> by_place(std::span<const double> by_variable) const;
  [[nodiscard]] std::vector<double> unwhitened(std::vector<double> vector) const;
  void stretch(std::span<double> vector, double power) const;
  bool correct(const std::vector<Loan>& loans);

  Supernodes shape_;
  int wide_count_;
  const Control& control_;
  std::vector<size_t> diagonal_slots_;
  std::vector<double> factor_;
  /// The whole matrix is L M L', where M is the identity but for these orthonormal directions and their eigenvalues.
  Spectrum correction_;
  int loose_variable_ = 0;
};

}  // namespace rsmap::continuous
