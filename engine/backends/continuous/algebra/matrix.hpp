#pragma once

#include <optional>
#include <span>
#include <vector>

namespace rsmap::continuous {

/// A small dense matrix. A vector is a matrix of one column.
class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int columns) : rows_(rows), columns_(columns), values_(static_cast<size_t>(rows) * columns) {}
  static Matrix identity(int size);

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int columns() const { return columns_; }
  double& operator()(int row, int column = 0) { return values_[static_cast<size_t>(column) * rows_ + row]; }
  double operator()(int row, int column = 0) const { return values_[static_cast<size_t>(column) * rows_ + row]; }
  std::span<double> column(int index) { return {values_.data() + static_cast<size_t>(index) * rows_, size_t(rows_)}; }
  [[nodiscard]] std::span<const double> column(int index) const {
    return {values_.data() + static_cast<size_t>(index) * rows_, size_t(rows_)};
  }

  [[nodiscard]] Matrix transposed() const;
  /// Adds `scale` times the other.
  Matrix& add(const Matrix& other, double scale);
  Matrix operator+(const Matrix& other) const { return Matrix(*this).add(other, 1); }
  Matrix operator-(const Matrix& other) const { return Matrix(*this).add(other, -1); }
  Matrix operator*(double scale) const { return Matrix(rows_, columns_).add(*this, scale); }
  Matrix operator*(const Matrix& other) const;

 private:
  int rows_ = 0;
  int columns_ = 0;
  std::vector<double> values_;
};

double dot(std::span<const double> a, std::span<const double> b);
inline double dot(const Matrix& a, const Matrix& b) { return dot(a.column(0), b.column(0)); }
/// The position of the value that is furthest from 0.
int largest_in_size(std::span<const double> values);
/// to += scale * from
void add_scaled(std::span<double> to, std::span<const double> from, double scale);

/// A positive definite matrix as `lower` times its transpose.
struct SquareRoot {
  Matrix lower;
  Matrix inverse_lower;
  /// Of the whole matrix.
  double log_determinant = 0;

  [[nodiscard]] Matrix inverse() const { return inverse_lower.transposed() * inverse_lower; }
};

/// Empty unless every pivot is above `least_pivot`.
std::optional<SquareRoot> square_root(const Matrix& symmetric, double least_pivot = 0);
/// For a covariance, which rounding may have left a little short of positive definite.
SquareRoot covariance_root(Matrix covariance);

/// Eigenvalues, and the orthonormal eigenvectors as columns.
struct Spectrum {
  std::vector<double> values;
  Matrix vectors;
};

Spectrum spectrum_of(Matrix symmetric);
/// The nearest matrix without negative eigenvalues.
Matrix positive_part(const Matrix& symmetric);

}  // namespace rsmap::continuous
