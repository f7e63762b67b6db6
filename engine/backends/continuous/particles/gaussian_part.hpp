#pragma once

#include "backends/continuous/conditional.hpp"
#include "backends/continuous/gaussian/objective.hpp"
#include "backends/continuous/particles/layout.hpp"

namespace rsmap::continuous {

/// The `gaussian` side of a group that also has particles. It integrates its inner reals out, which leaves a message
/// over the reals on its border; and it takes back the particles' belief about those. For quadratic members, both ways
/// are exact.
class GaussianPart {
 public:
  /// Expands those members of `whole` about a point.
  GaussianPart(const Terms& whole, const Layout& layout, std::span<const int> members, const Point& point,
               std::span<const int> labels);

  /// Fills in the inner reals, given the border's values. Without `draws` they get their conditional means.
  void complete(Point& point, Draws* draws) const;
  /// Fills in the inner reals' moments, given the border's means and covariance.
  void complete(Moments& moments, const Matrix& covariance) const;

  /// Reals of the whole group.
  std::vector<int> border;
  /// Their values at the point, from which `message` measures.
  Matrix origin;
  Quadratic message;

 private:
  Group group_;
  Objective objective_;
  /// For each of this group's reals, its number in the whole.
  std::vector<int> outer_;
  std::vector<int> own_border_;
  std::vector<int> inner_;
  /// Means and variances while the border stays at its origin, and how the means follow it.
  Moments resting_;
  Matrix response_;
};

}  // namespace rsmap::continuous
