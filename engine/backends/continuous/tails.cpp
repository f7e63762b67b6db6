#include "backends/continuous/tails.hpp"

#include <numbers>

#include "backends/continuous/real_failure.hpp"

namespace rsmap::continuous {
namespace {

std::vector<bool> possible_angles(const Group& group) {
  std::vector<bool> possible(group.size());
  for (int member = 0; member < group.member_count(); ++member) {
    for (size_t i = 0; i < group.reals_of[member].size(); ++i) {
      if (group.kernel(member).periodic[i]) possible[group.reals_of[member][i]] = true;
    }
  }
  return possible;
}

void check_ray(Terms& terms, const Point& point, std::span<const int> reals, Reduction reduction) {
  constexpr double ratio = 1000;
  double far = 1e9;
  for (const int real : reals) far = std::max(far, 1e6 * std::abs(point[real]));
  const auto score_at = [&](double distance) {
    Point moved = point;
    for (const int real : reals) moved[real] += distance;
    return terms.score(moved);
  };
  for (const double distance : {far, -far}) {
    const double score = score_at(distance);
    if (!(score > -far)) continue;  // so low that the next test would see only rounding
    const double rise = score_at(distance * ratio) - score;
    if (reduction == Reduction::sum && (std::isinf(score) || rise + std::log(ratio) > -0.01))
      terms.group.diverges(reals[0]);
    if (reduction == Reduction::max && (score >= terms.score(point) || rise > 1))
      throw RealFailure("it has no best value, since the score does not fall off along it: nothing anchors it",
                        terms.group.reals[reals[0]], -1);
  }
}

}  // namespace

void check_tails(Terms& terms, const Point& point, Reduction reduction) {
  constexpr int largest_group = 100;
  const Group& group = terms.group;
  if (group.quadratic || group.size() > largest_group) return;
  const std::vector<bool> angles = possible_angles(group);
  std::vector<int> straight;
  for (int real = 0; real < group.size(); ++real) {
    if (angles[real]) continue;
    straight.push_back(real);
    check_ray(terms, point, {&real, 1}, reduction);
  }
  if (straight.size() > 1) check_ray(terms, point, straight, reduction);
}

std::vector<double> find_periods(Terms& terms, const Point& point) {
  const std::vector<bool> angles = possible_angles(terms.group);
  const Lists<int> incidence = terms.group.incidence();
  std::vector<double> periods(point.size());
  Point moved = point;
  for (size_t real = 0; real < point.size(); ++real) {
    if (!angles[real]) continue;
    const auto score_at = [&](double shift) {
      moved[real] = point[real] + shift;
      return terms.score(moved, incidence[real]);
    };
    const double here = score_at(0);
    for (const double period : {360.0, 2 * std::numbers::pi}) {
      // The slack allows for a pi written with few digits.
      const double slack = 1e-5 * std::abs(score_at(0.37 * period) - here);
      if (std::abs(score_at(period) - here) < slack && std::abs(score_at(-7 * period) - here) < 50 * slack)
        periods[real] = period;
    }
    moved[real] = point[real];
  }
  return periods;
}

}  // namespace rsmap::continuous
