#include <set>

#include "backends/junction_tree/calibration.hpp"

namespace rsmap {
namespace {

/// The k best worlds, after Lawler. Labels are chosen from the last bucket to the first, and the messages say exactly
/// what each choice gives up. Every other world follows some ranked one down to a bucket, departs from it there, and
/// then chooses greedily.
class WorldRanking {
 public:
  WorldRanking(const JunctionTree& tree, const Tables& tables, std::span<const double> fields, const Control& control)
      : tree_(tree), control_(control), run_(tree, tables, fields) {}

  std::vector<World> rank(size_t count) {
    const double best = run_.collect();
    if (best == impossible) return {};
    complete({best, std::vector<int>(tree_.graph().variable_count())}, tree_.graph().variable_count(), count);
    while (worlds_.size() < count && !departures_.empty()) {
      control_.proceed([&] { return fmt::format("world {} of {}", worlds_.size(), count); });
      const Departure next = departures_.extract(departures_.begin()).value();
      World world{-next.loss, worlds_[next.from].labels};
      world.labels[tree_.elimination().order[next.bucket]] = next.label;
      complete(std::move(world), next.bucket, count);
    }
    return std::move(worlds_);
  }

 private:
  struct Departure {
    double loss;
    size_t from;
    int bucket;
    int label;
    bool operator<(const Departure& other) const {
      return std::tie(loss, from, bucket, label) < std::tie(other.loss, other.from, other.bucket, other.label);
    }
  };

  /// Chooses the labels of the buckets before `end`, and notes the departures that could still make the list.
  void complete(World world, int end, size_t count) {
    const size_t wanted = count - worlds_.size() - 1;
    for (int bucket = end - 1; bucket >= 0; --bucket) {
      run_.visit(bucket);
      run_.score_labels(world.labels, scores_, scratch_);
      const int best = static_cast<int>(std::max_element(scores_.begin(), scores_.end()) - scores_.begin());
      world.labels[tree_.elimination().order[bucket]] = best;
      for (int label = 0; wanted > 0 && label < std::ssize(scores_); ++label) {
        if (label == best || scores_[label] == impossible) continue;
        const Departure departure{scores_[best] - scores_[label] - world.score, worlds_.size(), bucket, label};
        if (departures_.size() < wanted || departure < *departures_.rbegin()) departures_.insert(departure);
        if (departures_.size() > wanted) departures_.erase(std::prev(departures_.end()));
      }
    }
    worlds_.push_back(std::move(world));
  }

  const JunctionTree& tree_;
  const Control& control_;
  Calibration<LogMax> run_;
  std::vector<World> worlds_;
  std::set<Departure> departures_;
  std::vector<double> scores_;
  std::vector<double> scratch_;
};

}  // namespace

std::vector<World> JunctionTree::best_worlds(const Tables& tables, std::span<const double> fields, int count) const {
  return WorldRanking(*this, tables, fields, control_).rank(count);
}

}  // namespace rsmap
