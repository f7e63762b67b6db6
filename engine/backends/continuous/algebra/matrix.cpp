#include "backends/continuous/algebra/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rsmap::continuous {
namespace {

void rotate(double& a, double& b, double cosine, double sine) {
  const double turned = cosine * a - sine * b;
  b = sine * a + cosine * b;
  a = turned;
}

}  // namespace

Matrix Matrix::identity(int size) {
  Matrix result(size, size);
  for (int i = 0; i < size; ++i) result(i, i) = 1;
  return result;
}

Matrix Matrix::transposed() const {
  Matrix result(columns_, rows_);
  for (int j = 0; j < columns_; ++j) {
    for (int i = 0; i < rows_; ++i) result(j, i) = (*this)(i, j);
  }
  return result;
}

Matrix& Matrix::add(const Matrix& other, double scale) {
  add_scaled(values_, other.values_, scale);
  return *this;
}

Matrix Matrix::operator*(const Matrix& other) const {
  Matrix result(rows_, other.columns_);
  for (int j = 0; j < other.columns_; ++j) {
    for (int k = 0; k < columns_; ++k) add_scaled(result.column(j), column(k), other(k, j));
  }
  return result;
}

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_scaled(std::span<double> to, std::span<const double> from, double scale) {
  for (size_t i = 0; i < from.size(); ++i) to[i] += scale * from[i];
}

int largest_in_size(std::span<const double> values) {
  const auto smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
  return static_cast<int>(std::max_element(values.begin(), values.end(), smaller) - values.begin());
}

std::optional<SquareRoot> square_root(const Matrix& symmetric, double least_pivot) {
  const int size = symmetric.rows();
  SquareRoot root{Matrix(size, size), Matrix::identity(size)};
  Matrix& lower = root.lower;
  for (int j = 0; j < size; ++j) {
    for (int i = j; i < size; ++i) {
      double rest = symmetric(i, j);
      for (int k = 0; k < j; ++k) rest -= lower(i, k) * lower(j, k);
      if (i == j && !(rest > least_pivot)) return std::nullopt;
      lower(i, j) = i == j ? std::sqrt(rest) : rest / lower(j, j);
    }
    root.log_determinant += 2 * std::log(lower(j, j));
  }
  for (int j = 0; j < size; ++j) {
    for (int i = j; i < size; ++i) {
      for (int k = j; k < i; ++k) root.inverse_lower(i, j) -= lower(i, k) * root.inverse_lower(k, j);
      root.inverse_lower(i, j) /= lower(i, i);
    }
  }
  return root;
}

SquareRoot covariance_root(Matrix covariance) {
  constexpr double smallest_variance = 1e-200;
  for (int exponent = -14; exponent <= 2; exponent += 2) {
    if (std::optional<SquareRoot> root = square_root(covariance)) return *root;
    for (int i = 0; i < covariance.rows(); ++i)
      covariance(i, i) = std::max(std::abs(covariance(i, i)) * (1 + std::pow(10, exponent)), smallest_variance);
  }
  return square_root(Matrix::identity(covariance.rows())).value();
}

Spectrum spectrum_of(Matrix symmetric) {
  constexpr int most_sweeps = 50;
  const int size = symmetric.rows();
  Matrix& a = symmetric;
  Spectrum result{{}, Matrix::identity(size)};
  bool turned = true;
  for (int sweep = 0; turned && sweep < most_sweeps; ++sweep) {
    turned = false;
    for (int q = 1; q < size; ++q) {
      for (int p = 0; p < q; ++p) {
        if (!(std::abs(a(p, q)) > 1e-15 * (std::abs(a(p, p)) + std::abs(a(q, q))))) continue;
        turned = true;
        const double ratio = (a(q, q) - a(p, p)) / (2 * a(p, q));
        const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
        const double cosine = 1 / std::sqrt(tangent * tangent + 1);
        const double sine = tangent * cosine;
        for (int k = 0; k < size; ++k) rotate(a(k, p), a(k, q), cosine, sine);
        for (int k = 0; k < size; ++k) rotate(a(p, k), a(q, k), cosine, sine);
        for (int k = 0; k < size; ++k) rotate(result.vectors(k, p), result.vectors(k, q), cosine, sine);
        a(p, q) = a(q, p) = 0;
      }
    }
  }
  for (int i = 0; i < size; ++i) result.values.push_back(a(i, i));
  return result;
}

Matrix positive_part(const Matrix& symmetric) {
  const Spectrum spectrum = spectrum_of(symmetric);
  Matrix scaled(symmetric.rows(), symmetric.rows());
  for (int j = 0; j < symmetric.rows(); ++j)
    add_scaled(scaled.column(j), spectrum.vectors.column(j), std::max(spectrum.values[j], 0.0));
  return scaled * spectrum.vectors.transposed();
}

}  // namespace rsmap::continuous
