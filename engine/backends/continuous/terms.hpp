#pragma once

#include "backends/continuous/algebra/matrix.hpp"
#include "backends/continuous/tape/lanes.hpp"

namespace rsmap::continuous {

/// A value for each of a group's reals.
using Point = std::vector<double>;

/// value + slope'd - d' precision d / 2, at a displacement d.
struct Quadratic {
  double value = 0;
  Matrix slope;
  Matrix precision;

  Quadratic() = default;
  explicit Quadratic(int size) : slope(size, 1), precision(size, size) {}
  Quadratic& add(const Quadratic& other, double scale);
  /// The same function of the displacement from `origin`.
  [[nodiscard]] Quadratic moved_to(const Matrix& origin) const;
};

/// Evaluates a group's members, each under its own labels. Use one for each thread.
class Terms {
 public:
  Terms(const Group& group, Weights weights);

  /// `labels` has one for each of the group's discrete variables.
  void set_labels(std::span<const int> labels) { set_labels(labels, all_members); }
  void set_labels(std::span<const int> labels, std::span<const int> members);
  void copy_labels(const Terms& other) { labels_ = other.labels_; }

  double score(const Point& point) { return score(point, all_members); }
  double score(const Point& point, std::span<const int> members);
  /// The members whose score is NaN or infinite, with that score.
  std::vector<std::pair<int, double>> faults(const Point& point);
  /// Gauss-Newton's view of a few narrow members, as a function of these reals alone.
  Quadratic expand_locally(const Point& point, std::span<const int> members, std::span<const int> reals);
  /// Adds `share` times the score's derivative by each learned weight.
  void add_features(const Point& point, std::span<const int> members, double share, std::span<double> totals);

  /// Loads the members into `lanes`, a batch at a time, and calls visit(kernel, batch).
  template <class Visit>
  void for_each_batch(const Point& point, std::span<const int> members, const Visit& visit) {
    while (!members.empty()) {
      const std::span<const int> batch = load_batch(point, members);
      visit(group.kernel(batch[0]), batch);
      members = members.subspan(batch.size());
    }
  }

  /// As add_features(), for a batch that is loaded. measure(lane) reads that lane's outputs of the tape.
  template <class Measure>
  void add_batch_features(const Tape& tape, int count, const Measure& measure, double share, std::span<double> totals) {
    // Scores are linear in the weights, so raising one by 1 gives the derivative exactly.
    if (tape.weight_count == 0) return;
    std::array<double, Lanes::most> before{};
    lanes.run(tape);
    for (int lane = 0; lane < count; ++lane) before[lane] = measure(lane);
    for (int raised = 0; raised < tape.weight_count; ++raised) {
      lanes.run(tape, raised);
      for (int lane = 0; lane < count; ++lane) {
        const int weight = lanes.raised_weight(lane);
        if (weight != Lanes::no_weight) totals[weight] += share * (measure(lane) - before[lane]);
      }
    }
  }

  const Group& group;
  Weights weights;
  /// Ascending. Members that are taken out of it add nothing to the score.
  std::vector<int> all_members;
  Lanes lanes;

 private:
  std::span<const int> load_batch(const Point& point, std::span<const int> members);

  Lists<int> labels_;
};

/// A derivative that does not exist, as at the tip of a cone, counts as 0.
inline double finite_or_zero(double value) { return std::isfinite(value) ? value : 0; }

/// Throws for a member whose score is NaN or plus infinity.
[[noreturn]] void refuse_score(const Group& group, int member, double score);

}  // namespace rsmap::continuous
