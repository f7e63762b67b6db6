#include "backends/continuous/algebra/precision.hpp"

#include <cmath>
#include <numbers>

namespace rsmap::continuous {
namespace {

/// Makes the columns orthonormal, or zero where they depend on earlier ones. Returns R, with before = after * R.
Matrix orthonormalise(Matrix& columns, const Control& control) {
  Matrix triangle(columns.columns(), columns.columns());
  for (int j = 0; j < columns.columns(); ++j) {
    control.proceed();
    const std::span<double> column = columns.column(j);
    const double before = std::sqrt(dot(column, column));
    for (int pass = 0; pass < 2; ++pass) {  // the second removes what rounding left
      for (int i = 0; i < j; ++i) {
        const double shared = dot(columns.column(i), column);
        triangle(i, j) += shared;
        add_scaled(column, columns.column(i), -shared);
      }
    }
    const double length = std::sqrt(dot(column, column));
    triangle(j, j) = length > 1e-13 * before ? length : 0;
    for (double& value : column) value = triangle(j, j) > 0 ? value / length : 0;
  }
  return triangle;
}

}  // namespace

double Precision::bytes(double sparse_entries, size_t size, int wide_count) {
  constexpr int copies = 4;  // the entries, their factor, the covariances and a work space
  const double rank = 2.0 * wide_count;
  return copies * sizeof(double) * (sparse_entries + rank * (static_cast<double>(size) + rank));
}

Precision::Precision(const Lists<int>& neighbours, int wide_count, const Supernodes::Check& check,
                     const Control& control)
    : shape_(neighbours, [&](double count) { check(bytes(count, neighbours.size(), wide_count)); }),
      wide_count_(wide_count),
      control_(control),
      diagonal_slots_(size()) {
  entries.resize(shape_.entry_count() + 2 * border_size());
  for (int variable = 0; variable < size(); ++variable) diagonal_slots_[variable] = shape_.slot(variable, variable);
}

size_t Precision::slot(int a, int b) const {
  if (a > b) std::swap(a, b);
  if (b < size()) return shape_.slot(a, b);
  return shape_.entry_count() + static_cast<size_t>(b - size()) * (size() + wide_count_) + a;
}

std::span<const double> Precision::slopes(int wide) const {
  return std::span(entries).subspan(slope_slot(0, wide), size());
}

std::vector<double> Precision::by_place(std::span<const double> by_variable) const {
  std::vector<double> result(size());
  for (int place = 0; place < size(); ++place) result[place] = by_variable[shape_.variable_at[place]];
  return result;
}

/// Multiplies by the inverse of L's transpose, and goes back from places to variables.
std::vector<double> Precision::unwhitened(std::vector<double> vector) const {
  solve_upper(shape_, factor_, vector);
  std::vector<double> result(size());
  for (int place = 0; place < size(); ++place) result[shape_.variable_at[place]] = vector[place];
  return result;
}

/// Multiplies by a power of M.
void Precision::stretch(std::span<double> vector, double power) const {
  for (int j = 0; j < std::ssize(correction_.values); ++j) {
    const std::span<const double> direction = correction_.vectors.column(j);
    add_scaled(vector, direction, (std::pow(correction_.values[j], power) - 1) * dot(direction, vector));
  }
}

bool Precision::factorise(std::span<const double> added) {
  factor_.assign(entries.begin(), entries.begin() + static_cast<std::ptrdiff_t>(shape_.entry_count()));
  for (size_t variable = 0; variable < added.size(); ++variable) factor_[diagonal_slots_[variable]] += added[variable];
  std::vector<Loan> loans;
  const auto rule = [&](int place, double pivot) {
    const int variable = shape_.variable_at[place];
    const double scale = std::abs(diagonal(variable));
    if (std::ssize(loans) < 2 * wide_count_ && pivot <= 1e-9 * scale) {
      const double wanted = scale > 0 ? scale : 1;
      loans.push_back({place, wanted - pivot});
      return wanted;
    }
    loose_variable_ = variable;
    return pivot > 1e-15 * scale && std::isfinite(pivot) ? pivot : 0;
  };
  return factorise_in_place(shape_, factor_, rule, control_) && (wide_count_ == 0 || correct(loans));
}

bool Precision::correct(const std::vector<Loan>& loans) {
  // What the sparse part lacks is U D U'. U has the slopes of the wide values, their rows of entries, and the loans.
  const int rank = 2 * wide_count_ + static_cast<int>(loans.size());
  Matrix u(size(), rank);
  Matrix d(rank, rank);
  for (int wide = 0; wide < wide_count_; ++wide) {
    const int row = wide_count_ + wide;
    add_scaled(u.column(wide), by_place(slopes(wide)), 1);
    add_scaled(u.column(row), by_place(std::span(entries).subspan(slot(0, size() + wide), size())), 1);
    d(wide, row) = d(row, wide) = 1;
    for (int other = 0; other < wide_count_; ++other) d(wide, other) = entries[slot(size() + wide, size() + other)];
  }
  for (int loan = 0, j = 2 * wide_count_; j < rank; ++loan, ++j) {
    u(loans[loan].place, j) = 1;
    d(j, j) = -loans[loan].amount;
  }
  for (int j = 0; j < rank; ++j) solve_lower(shape_, factor_, u.column(j));
  const Matrix triangle = orthonormalise(u, control_);
  correction_ = spectrum_of(Matrix::identity(rank) + triangle * d * triangle.transposed());
  correction_.vectors = u * correction_.vectors;
  for (int j = 0; j < rank; ++j) {
    if (correction_.values[j] > 1e-11) continue;
    const std::span<const double> direction = correction_.vectors.column(j);
    loose_variable_ = largest_in_size(unwhitened({direction.begin(), direction.end()}));
    return false;
  }
  return true;
}

bool Precision::is_firm() {
  // One step of inverse iteration finds the smallest eigenvalue, once the matrix is scaled to a unit diagonal.
  constexpr double rounding = 2e-15;
  if (size() < 2) return true;
  std::vector<double> push(size());
  for (int i = 0; i < size(); ++i)
    push[i] = std::sqrt(std::abs(diagonal(i))) * (1 + std::fmod(i * std::numbers::phi, 1));
  std::vector<double> drift = solve(push);
  const double energy = dot(push, drift);
  for (int i = 0; i < size(); ++i) drift[i] *= std::sqrt(std::abs(diagonal(i)));
  loose_variable_ = largest_in_size(drift);
  return energy >= rounding * dot(drift, drift);
}

std::vector<double> Precision::solve(std::span<const double> right_side) const {
  std::vector<double> vector = by_place(right_side);
  solve_lower(shape_, factor_, vector);
  stretch(vector, -1);
  return unwhitened(std::move(vector));
}

std::vector<double> Precision::colour(std::vector<double> noise) const {
  stretch(noise, -0.5);
  return unwhitened(std::move(noise));
}

double Precision::log_volume() const {
  double total = size() * std::log(2 * std::numbers::pi) / 2;
  for (const size_t slot : diagonal_slots_) total -= std::log(factor_[slot]);
  for (const double value : correction_.values) total -= std::log(value) / 2;
  return total;
}

std::vector<double> Precision::covariances() const {
  std::vector<double> result(shape_.entry_count() + border_size());
  selected_inverse(shape_, factor_, result, control_);
  for (int j = 0; j < std::ssize(correction_.values); ++j) {
    std::vector<double> direction(correction_.vectors.column(j).begin(), correction_.vectors.column(j).end());
    solve_upper(shape_, factor_, direction);
    for (int index = 0; index < shape_.panel_count(); ++index) {
      const Supernodes::Panel panel = shape_.panel(index);
      double* entry = &result[panel.offset];
      for (int column = 0; column < panel.width; ++column) {
        const double scale = (1 / correction_.values[j] - 1) * direction[panel.first + column];
        for (int row = 0; row < panel.height; ++row) *entry++ += scale * direction[panel.rows[row]];
      }
    }
  }
  for (int wide = 0; wide < wide_count_; ++wide) {
    const std::vector<double> with_variables = solve(slopes(wide));
    std::copy(with_variables.begin(), with_variables.end(), &result[slot(0, size() + wide)]);
    for (int other = 0; other <= wide; ++other)
      result[slot(size() + other, size() + wide)] = dot(slopes(other), with_variables);
  }
  return result;
}

}  // namespace rsmap::continuous
