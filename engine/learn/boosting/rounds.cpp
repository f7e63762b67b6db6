#include "learn/boosting/rounds.hpp"

#include <deque>

#include "learn/boosting/template_booster.hpp"
#include "learn/coordinates.hpp"
#include "solve/memory.hpp"

namespace rsmap::boosting {
namespace {

/// Its weights are the network's own, followed by a score for each row of each example.
class Rounds {
 public:
  Rounds(Unrolled& unrolled, const Evidence& evidence, std::vector<double> start, const LearnOptions& learning,
         const BoostingOptions& options)
      : network_(unrolled.network),
        learning_(learning),
        blocks_(find_informed_variables(network_, evidence, learning)),
        weights_(std::move(start)) {
    constexpr double bytes_per_score = 88;
    Network scored{network_.cardinality, {}, network_.weight_count, network_.large};
    for (size_t index = 0; index < network_.templates.size(); ++index) {
      Cliques& cliques = network_.templates[index];
      if (!takes_rules(unrolled.model.templates[index])) {
        scored.templates.push_back(cliques);
        continue;
      }
      learning.solving.control.proceed([&] { return "boosting: binning the features of template " + cliques.name; });
      Examples examples(cliques, evidence, blocks_, scored.weight_count);
      if (examples.size() == 0) continue;
      scored.weight_count += examples.size() * examples.rows;
      check_memory(bytes_per_score * static_cast<double>(scored.weight_count), learning.solving,
                   "boosting template " + cliques.name);
      scored.templates.push_back(std::move(examples.scored));
      boosters_.emplace_back(unrolled.model.templates[index], cliques, unrolled.sizes[index].plain_features,
                             std::move(examples), learning, options);
    }
    const bool is_warm = std::any_of(weights_.begin(), weights_.end(), [](double weight) { return weight != 0; });
    weights_.resize(scored.weight_count);
    step_.resize(scored.weight_count);
    for (const TemplateBooster& booster : boosters_) {
      if (is_warm) booster.score_examples(weights_);
    }
    inferred_.emplace(std::move(scored), evidence, blocks_, learning);
  }

  Minimum run() {
    Minimum minimum;
    for (inferred_->update(weights_); propose() && !only_creeps(); ++minimum.iterations) {
      if (minimum.iterations == learning_.iterations) {
        minimum.ending = Minimum::Ending::iteration_limit;
        break;
      }
      take_step();
      learning_.solving.control.proceed([&] { return describe(minimum.iterations + 1); });
    }
    minimum.value = inferred_->objective;
    inferred_.reset();
    minimum.point.assign(weights_.begin(), weights_.begin() + static_cast<std::ptrdiff_t>(network_.weight_count));
    for (TemplateBooster& booster : boosters_) booster.finish(minimum.point, learning_.solving.memory_bytes);
    network_.weight_count = minimum.point.size();
    return minimum;
  }

 private:
  bool propose() {
    bool gains = false;
    for (TemplateBooster& booster : boosters_) gains = booster.propose(*inferred_, step_) || gains;
    return gains;
  }

  /// Whether the last rounds have made no split, and the biases alone have gained next to nothing.
  bool only_creeps() {
    constexpr size_t rounds = 12;
    constexpr double least_share = 1e-3;
    const auto splits = [](const TemplateBooster& booster) { return booster.splits(); };
    if (std::any_of(boosters_.begin(), boosters_.end(), splits)) quiet_objectives_.clear();
    quiet_objectives_.push_back(inferred_->objective);
    return quiet_objectives_.size() > rounds &&
           quiet_objectives_.rbegin()[rounds] - inferred_->objective < least_share * std::abs(inferred_->objective);
  }

  /// How fast the objective falls along the step.
  [[nodiscard]] double descent() const {
    return sum_of_coordinates(step_.size(), [&](size_t i) { return step_[i] * inferred_->pulls[i]; });
  }

  /// Each tree assumes that the virtual evidence stays as it is. Where cliques are strongly tied it does not, and the
  /// step overshoots. It is then cut back to where the slope should vanish, and later steps start shorter.
  void take_step() {
    constexpr int most_cuts = 4;
    constexpr double tolerated_ascent = 0.5;
    constexpr double recovery = 1.2;
    const double at_start = descent();
    double taken = 0;
    for (int cuts = 0;; ++cuts) {
      for_each_coordinate(step_.size(), [&, more = scale_ - taken](size_t i) { weights_[i] += more * step_[i]; });
      taken = scale_;
      inferred_->update(weights_);
      const double at_end = descent();
      if (at_end >= -tolerated_ascent * at_start || cuts == most_cuts) break;
      scale_ *= std::max(0.25, at_start / (at_start - at_end));
    }
    for (TemplateBooster& booster : boosters_) booster.accept(taken);
    scale_ = std::min(1.0, scale_ * recovery);
  }

  [[nodiscard]] std::string describe(int round) const {
    size_t rules = 0;
    for (const TemplateBooster& booster : boosters_) rules += booster.rule_count();
    return fmt::format("boosting: round {}, {} induced features, objective {:.6g}", round, rules, inferred_->objective);
  }

  Network& network_;
  const LearnOptions& learning_;
  std::vector<int> blocks_;
  std::deque<TemplateBooster> boosters_;
  std::optional<VirtualEvidence> inferred_;
  std::vector<double> weights_;
  std::vector<double> step_;
  double scale_ = 1;
  /// Of each round since the last split.
  std::vector<double> quiet_objectives_;
};

}  // namespace

Minimum run_rounds(Unrolled& unrolled, const Evidence& evidence, std::vector<double> start,
                   const LearnOptions& learning, const BoostingOptions& options) {
  return Rounds(unrolled, evidence, std::move(start), learning, options).run();
}

}  // namespace rsmap::boosting
