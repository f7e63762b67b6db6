#include "backends/continuous/particles/gaussian_part.hpp"

namespace rsmap::continuous {
namespace {

std::vector<int> cliques_of(const Group& group, std::span<const int> members) {
  std::vector<int> cliques;
  for (const int member : members) cliques.push_back(group.cliques[member]);
  return cliques;
}

}  // namespace

GaussianPart::GaussianPart(const Terms& whole, const Layout& layout, std::span<const int> members, const Point& point,
                           std::span<const int> labels)
    : group_(whole.group.model, cliques_of(whole.group, members)),
      objective_(group_, whole.weights),
      outer_(group_.size()) {
  std::vector<int> own_labels(group_.discretes.size());
  for (size_t member = 0; member < members.size(); ++member) {
    for (size_t i = 0; i < group_.reals_of[member].size(); ++i)
      outer_[group_.reals_of[member][i]] = whole.group.reals_of[members[member]][i];
    for (size_t i = 0; i < group_.discretes_of[member].size(); ++i)
      own_labels[group_.discretes_of[member][i]] = labels[whole.group.discretes_of[members[member]][i]];
  }
  for (int real = 0; real < group_.size(); ++real) {
    resting_.mean.push_back(point[outer_[real]]);
    (layout.node_of_real[outer_[real]] == Layout::none ? inner_ : own_border_).push_back(real);
  }
  const int size = static_cast<int>(own_border_.size());
  group_.model.check_memory(3.0 * sizeof(double) * size * group_.size(), group_.reals[0]);
  objective_.set_labels(own_labels);
  const double score = objective_.expand(resting_.mean, Curvature::gauss_newton);

  // The part may have no anchor of its own, so its border is pinned down for now, and the pins are taken out below.
  Precision& precision = objective_.precision;
  std::vector<double> pins(group_.size());
  for (const int real : own_border_)
    pins[real] = precision.diagonal(real) == 0 ? 1 : 2 * std::abs(precision.diagonal(real));
  if (!precision.factorise(pins) || !precision.is_firm()) group_.diverges(precision.loose_variable());
  const std::vector<double> shift = precision.solve(objective_.gradient);
  Matrix with_border(group_.size(), size);
  Matrix covariance(size, size);
  Matrix border_shift(size, 1);
  origin = Matrix(size, 1);
  for (int j = 0; j < size; ++j) {
    std::vector<double> unit(group_.size());
    unit[own_border_[j]] = 1;
    add_scaled(with_border.column(j), precision.solve(unit), 1);
    for (int i = 0; i < size; ++i) covariance(i, j) = with_border(own_border_[i], j);
    border.push_back(outer_[own_border_[j]]);
    origin(j) = point[border[j]];
    border_shift(j) = shift[own_border_[j]];
  }
  const SquareRoot root = covariance_root(covariance);
  message.precision = root.inverse();
  message.slope = message.precision * border_shift;
  message.value = score + precision.log_volume() +
                  (dot(objective_.gradient, shift) - dot(message.slope, border_shift) - root.log_determinant -
                   size * std::log(2 * std::numbers::pi)) /
                      2;
  response_ = with_border * message.precision;
  for (int j = 0; j < size; ++j) message.precision(j, j) -= pins[own_border_[j]];

  add_scaled(resting_.mean, shift, 1);
  add_scaled(resting_.mean, (response_ * border_shift).column(0), -1);
  resting_.variance = objective_.variances(precision.covariances());
  for (const int real : inner_) {
    for (int j = 0; j < size; ++j) resting_.variance[real] -= response_(real, j) * with_border(real, j);
  }
}

void GaussianPart::complete(Point& point, Draws* draws) const {
  std::vector<double> noise(group_.size());
  if (draws) noise = objective_.precision.colour(draws->normals(noise.size()));
  for (const int real : inner_) {
    double value = resting_.mean[real] + noise[real];
    for (int j = 0; j < origin.rows(); ++j)
      value += response_(real, j) * (point[border[j]] - origin(j) - noise[own_border_[j]]);
    point[outer_[real]] = value;
  }
}

void GaussianPart::complete(Moments& moments, const Matrix& covariance) const {
  complete(moments.mean, nullptr);
  const Matrix carried = response_ * covariance;
  for (const int real : inner_) {
    double variance = resting_.variance[real];
    for (int j = 0; j < origin.rows(); ++j) variance += carried(real, j) * response_(real, j);
    moments.variance[outer_[real]] = variance;
  }
}

}  // namespace rsmap::continuous
