#include "backends/continuous/start.hpp"

#include <queue>

#include "support/log_math.hpp"

namespace rsmap::continuous {
namespace {

/// Places the reals without a START a few at a time, each where it best suits those placed already. On a pose graph
/// that is dead reckoning.
class Growth {
 public:
  Growth(Terms& terms, Point point)
      : terms_(terms),
        group_(terms.group),
        incidence_(group_.incidence()),
        point_(std::move(point)),
        placed_(group_.size()),
        missing_(group_.member_count()) {}

  Point run() {
    for (int member = 0; member < group_.member_count(); ++member) {
      missing_[member] = static_cast<int>(group_.reals_of[member].size());
      offer(member);
    }
    for (int real = 0; real < group_.size(); ++real) {
      if (group_.has_start(real)) mark_placed(real);
    }
    while (!queue_.empty() && group_.model.options.control.proceed()) {
      const int member = queue_.top().back();
      queue_.pop();
      if (missing_[member] > 0) place(member);
    }
    return std::move(point_);
  }

 private:
  static constexpr size_t widest_member = 12;

  [[nodiscard]] bool is_narrow(int member) const { return group_.reals_of[member].size() <= widest_member; }
  /// A member that depends on a label may turn out to be switched off, so it is the last resort.
  [[nodiscard]] bool is_certain(int member) const { return group_.discretes_of[member].empty(); }
  void offer(int member) {
    if (is_narrow(member) && missing_[member] > 0)
      queue_.push({is_certain(member) ? 0 : 1, missing_[member], offers_++, member});
  }

  /// Returns the members that this completes.
  std::vector<int> mark_placed(int real) {
    std::vector<int> complete;
    placed_[real] = true;
    for (const int member : incidence_[real]) {
      if (--missing_[member] == 0 && is_narrow(member)) complete.push_back(member);
      offer(member);
    }
    return complete;
  }

  void place(int member) {
    std::vector<int> reals;
    std::vector<int> members;
    for (const int real : group_.reals_of[member]) {
      if (placed_[real]) continue;
      reals.push_back(real);
      for (const int complete : mark_placed(real)) {
        if (is_certain(complete) == is_certain(member)) members.push_back(complete);
      }
    }
    // Against one member first: between several that disagree, a wrapped angle can stick halfway.
    improve({&member, 1}, reals);
    if (members.size() > 1) improve(members, reals);
  }

  /// Plain Gauss-Newton, whose first steps may go downhill on the way to a perfect fit. The best point is kept.
  void improve(std::span<const int> members, std::span<const int> reals) {
    constexpr int most_steps = 8;
    const int size = static_cast<int>(reals.size());
    double best_score = impossible;
    Matrix best(size, 1);
    for (int attempt = 0; attempt < most_steps; ++attempt) {
      Quadratic local = terms_.expand_locally(point_, members, reals);
      if (attempt == 0 || local.value > best_score) {
        best_score = local.value;
        for (int i = 0; i < size; ++i) best(i) = point_[reals[i]];
      }
      for (int i = 0; i < size; ++i) local.precision(i, i) += 1e-12 * (std::abs(local.precision(i, i)) + 1);
      const std::optional<SquareRoot> root = square_root(local.precision);
      if (!root) break;
      const Matrix step = root->inverse() * local.slope;
      if (dot(step, local.slope) < 1e-3) break;
      for (int i = 0; i < size; ++i) point_[reals[i]] += step(i);
    }
    for (int i = 0; i < size; ++i) point_[reals[i]] = best(i);
  }

  Terms& terms_;
  const Group& group_;
  Lists<int> incidence_;
  Point point_;
  std::vector<bool> placed_;
  std::vector<int> missing_;
  /// (uncertain, reals missing, order of arrival, member)
  using Offer = std::array<int, 4>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> queue_;
  int offers_ = 0;
};

bool all_have_starts(const Group& group, std::span<const int> reals) {
  return std::all_of(reals.begin(), reals.end(), [&](int real) { return group.has_start(real); });
}

}  // namespace

std::vector<double> Scatter::numbers_of(int member) const {
  const RealModel& model = group_.model;
  const int clique = group_.cliques[member];
  std::vector<double> numbers{0};
  for (const double parameter : model.network.real.parameters[clique]) numbers.push_back(parameter);
  for (const int real : model.network.real.reals[clique]) numbers.push_back(model.evidence[real]);
  std::erase_if(numbers, [](double number) { return !std::isfinite(number); });
  return numbers;
}

std::set<double> Scatter::numbers_near(int real, size_t most) {
  std::set<double> found;
  for (const int member : incidence_[real]) {
    for (const double number : numbers_of(member)) {
      if (found.size() >= most) return found;
      found.insert({number, -number});
    }
  }
  return found;
}

double Scatter::from_data(int real) {
  const std::vector<double> numbers = numbers_of(incidence_[real][draws.below(incidence_[real].size())]);
  const auto any_number = [&] {
    const double number = numbers[draws.below(numbers.size())];
    return draws.below(4) == 0 ? -number : number;
  };
  const double first = any_number();
  if (draws.below(2) == 0) return first;
  const double second = any_number();
  return std::lerp(first, second, draws.uniform());
}

bool Scatter::repair(Terms& terms, Point& point, int attempts) {
  for (int attempt = 0;; ++attempt) {
    const std::vector<std::pair<int, double>> faults = terms.faults(point);
    if (faults.empty()) return true;
    if (attempt == attempts || !group_.model.options.control.proceed()) return false;
    for (const auto& [member, score] : faults) {
      for (const int real : group_.reals_of[member]) {
        const double scale = any_scale();
        point[real] = draws.below(2) == 0 ? from_data(real) : scale * draws.normal();
      }
    }
  }
}

std::optional<Point> find_start(Terms& terms) {
  constexpr int attempts = 1000;
  const Group& group = terms.group;
  Point point = group.start();
  const std::vector<std::pair<int, double>> faults = terms.faults(point);
  for (const auto& [member, score] : faults) {
    // Moving the reals of a quadratic cannot make it finite.
    const bool is_fixed = group.kernel(member).quadratic;
    if (score == impossible && is_fixed) return std::nullopt;
    if (score != impossible && (is_fixed || all_have_starts(group, group.reals_of[member])))
      refuse_score(group, member, score);
  }
  if (!faults.empty() && !Scatter(group, group.seed()).repair(terms, point, attempts)) {
    for (const auto& [member, score] : terms.faults(point)) {
      if (score == impossible) return std::nullopt;
    }
    refuse_score(group, faults[0].first, faults[0].second);
  }
  if (group.quadratic || all_have_starts(group, group.reals_of.items())) return point;
  Point grown = Growth(terms, point).run();
  return std::isfinite(terms.score(grown)) ? grown : point;
}

}  // namespace rsmap::continuous
