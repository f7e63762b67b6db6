#include "solve/search/runners_up.hpp"

#include <set>

namespace rsmap {
namespace {

class Ranking {
 public:
  Ranking(Chain& chain, size_t count) : state_(chain.state), repair_(chain.repair), count_(count) {}

  /// Considers the labels that are in the state.
  void offer(double score) {
    if (!could_rank(score) || !known_.insert(state_.labels()).second) return;
    frontier_.emplace(-score, state_.labels());
    if (worlds_.size() + frontier_.size() <= count_) return;
    known_.erase(frontier_.rbegin()->second);
    frontier_.erase(std::prev(frontier_.end()));
  }

  std::vector<World> run(double allowance, const Control& control) {
    const double last_work = state_.work + allowance;
    while (!frontier_.empty()) {
      state_.set_all(frontier_.extract(frontier_.begin()).value().second);
      worlds_.push_back({state_.merit().score, state_.labels()});
      const auto describe = [&] { return fmt::format("world {} of {}", worlds_.size(), count_); };
      if (worlds_.size() < count_ && control.proceed(describe)) offer_neighbours(worlds_.back().score, last_work);
    }
    std::stable_sort(worlds_.begin(), worlds_.end(), [](const World& a, const World& b) { return a.score > b.score; });
    return std::move(worlds_);
  }

 private:
  [[nodiscard]] bool could_rank(double score) const {
    return worlds_.size() + frontier_.size() < count_ || (!frontier_.empty() && -score < frontier_.rbegin()->first);
  }

  void offer_neighbours(double score, double last_work) {
    // (whether it breaks something, score lost, variable, label)
    std::vector<std::tuple<bool, double, int, int>> moves;
    for (int variable = 0; variable < std::ssize(state_.labels()); ++variable) {
      const std::span<const Merit> merits = state_.weigh(variable);
      for (int label = 0; label < std::ssize(merits); ++label) {
        const Merit gain = merits[label] - merits[state_.labels()[variable]];
        if (label != state_.labels()[variable] && (gain.broken > 0 || could_rank(score + gain.score)))
          moves.emplace_back(gain.broken > 0, -gain.score, variable, label);
      }
    }
    std::sort(moves.begin(), moves.end());
    for (const auto& [breaks, loss, variable, label] : moves) {
      if (breaks ? state_.work > last_work && !frontier_.empty() : !could_rank(score - loss)) continue;
      if (const std::optional<double> gain = repair_.force(variable, label)) {
        offer(score + *gain);
        repair_.undo();
      }
    }
  }

  Assignment& state_;
  RepairMove& repair_;
  size_t count_;
  std::vector<World> worlds_;
  /// By score, negated.
  std::set<std::pair<double, std::vector<int>>> frontier_;
  /// Those of both lists.
  std::set<std::vector<int>> known_;
};

}  // namespace

std::vector<World> list_runners_up(Chain& chain, std::span<const std::vector<int>> seeds, size_t count,
                                   double allowance, const Control& control) {
  Ranking ranking(chain, count);
  for (const std::vector<int>& labels : seeds) {
    chain.state.set_all(labels);
    ranking.offer(chain.state.merit().score);
  }
  return ranking.run(allowance, control);
}

}  // namespace rsmap
