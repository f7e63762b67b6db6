#include "backends/walk/repair_move.hpp"

namespace rsmap {

RepairMove::RepairMove(Assignment& state) : state_(state), model_(state.model) {
  if (!model_.guarded.items().empty())
    floors_.assign(model_.graph.factor_count(), std::numeric_limits<double>::lowest());
  former_label_.assign(model_.graph.variable_count(), unlocked);
  wanted_label_ = former_label_;
}

void RepairMove::slice(Random& random, double coldness) {
  coldness_ = coldness;
  for (const int factor : model_.sliced_factors)
    floors_[factor] = state_.factor_score(factor) + std::log(random.uniform()) / coldness;
  state_.work += 8 * static_cast<double>(model_.sliced_factors.size());
}

bool RepairMove::is_broken(int factor) const { return breaks(factor, state_.factor_score(factor)); }

bool RepairMove::breaks(int factor, double score) const {
  return uses_floors_ ? score < floors_[factor] : score == impossible;
}

std::span<const Merit> RepairMove::weigh(int variable) {
  if (!uses_floors_) return state_.weigh(variable);
  const std::span<Merit> merits = state_.weigh_tables(variable);
  for (const int factor : model_.sliced[variable]) {
    const std::span<const double> scores = state_.scores_along(factor, variable);
    for (size_t label = 0; label < merits.size(); ++label) {
      if (!model_.is_large(factor)) merits[label] = merits[label] - Merit::of(scores[label]);
      merits[label].broken += scores[label] < floors_[factor] ? 1 : 0;
    }
  }
  return merits;
}

void RepairMove::begin() {
  for (const Change& made : path_) former_label_[made.variable] = unlocked;
  path_.clear();
  suspects_.clear();
  options_.clear();
  weights_.clear();
  first_option_.assign(1, 0);
}

void RepairMove::change(Change change) {
  path_.push_back({change.variable, former_label_[change.variable] = state_.labels()[change.variable]});
  state_.set(change.variable, change.label);
  for (const int factor : model_.guarded[change.variable]) {
    if (is_broken(factor)) suspects_.push_back(factor);
  }
  state_.work += 4 * static_cast<double>(model_.guarded[change.variable].size());
}

void RepairMove::undo() {
  for (const Change& made : path_) state_.set(made.variable, made.label);
}

std::optional<int> RepairMove::next_broken() {
  while (!suspects_.empty() && !is_broken(suspects_.back())) suspects_.pop_back();
  return suspects_.empty() ? std::nullopt : std::optional(suspects_.back());
}

/// Adds a step's options, and returns their probabilities. Those that mend more are likelier, and none is ruled out.
/// What they lack of 1 is the chance of giving up, which keeps a walk from wandering on where nothing helps.
std::span<const double> RepairMove::list_options(int factor) {
  constexpr double least_weight = 1e-9;
  constexpr double perseverance = 0.3;
  const double penalty = 4 + std::log(static_cast<double>(model_.graph.scopes[factor].size()));
  for (const int variable : model_.graph.scopes[factor]) {
    if (former_label_[variable] != unlocked) continue;
    const std::span<const Merit> merits = weigh(variable);
    const std::span<const double> scores = state_.scores_along(factor, variable);
    for (int label = 0; label < std::ssize(merits); ++label) {
      if (label == state_.labels()[variable] || merits[label].broken >= Assignment::barred) continue;
      const Merit gain = merits[label] - merits[state_.labels()[variable]];
      options_.push_back({{variable, label}, gain.score, !breaks(factor, scores[label])});
      weights_.push_back(coldness_ * gain.score - penalty * gain.broken);
    }
  }
  const std::span<double> weights = std::span(weights_).subspan(first_option_.back());
  first_option_.push_back(weights_.size());
  if (weights.empty()) return weights;
  state_.work += 10 * static_cast<double>(weights.size());
  exponentiate(weights, weights);
  double total = 0;
  for (double& weight : weights) total += weight = std::max(weight, least_weight);
  const Option* option = &options_[options_.size() - weights.size()];
  for (double& weight : weights) weight *= ((option++)->mends ? 1 : perseverance) / total;
  return weights;
}

/// choose(options, probabilities) picks one, or gives up with -1. Returns the score gained if nothing is left broken.
template <class Choose>
std::optional<double> RepairMove::walk(Change first, double gain, const Choose& choose) {
  begin();
  change(first);
  while (const std::optional<int> factor = next_broken()) {
    const std::span<const double> weights = list_options(*factor);
    const std::span<const Option> options = std::span(options_).last(weights.size());
    const int chosen = weights.empty() ? -1 : choose(options, weights);
    if (chosen < 0) return std::nullopt;
    gain += options[chosen].gain;
    change(options[chosen].change);
  }
  return gain;
}

// Many paths lead to the same world, and the way back is not the way there reversed. So the move draws a way back too,
// from the options that lead home, and weighs both paths by the share of each step's probability that such options had.
// That is the Metropolis-Hastings ratio on the space of pairs of paths.

double RepairMove::log_share_of_path() const {
  double log_share = 0;
  for (size_t step = 0; step + 1 < first_option_.size(); ++step) {
    double share = 0;
    for (size_t option = first_option_[step]; option < first_option_[step + 1]; ++option) {
      const Change& change = options_[option].change;
      share += state_.labels()[change.variable] == change.label ? weights_[option] : 0;
    }
    log_share += std::log(share);
  }
  return log_share;
}

/// Always ends at the world that the move began in. Returns the way's share, if it got there without help.
std::optional<double> RepairMove::walk_back(Random& random) {
  proposal_.clear();
  for (const Change& made : path_) {
    proposal_.push_back({made.variable, state_.labels()[made.variable]});
    wanted_label_[made.variable] = made.label;
  }
  const auto choose_way_home = [&](std::span<const Option> options, std::span<const double> weights) {
    consistent_.clear();
    for (size_t i = 0; i < options.size(); ++i)
      consistent_.push_back(wanted_label_[options[i].change.variable] == options[i].change.label ? weights[i] : 0);
    const double total = std::accumulate(consistent_.begin(), consistent_.end(), 0.0);
    return total > 0 ? random.choose(consistent_, total) : -1;
  };
  const bool arrived = walk(path_[0], 0, choose_way_home) && path_.size() == proposal_.size();
  for (const Change& made : proposal_) {
    state_.set(made.variable, wanted_label_[made.variable]);
    wanted_label_[made.variable] = unlocked;
  }
  return arrived ? std::optional(log_share_of_path()) : std::nullopt;
}

void RepairMove::sample(int variable, Random& random) {
  const int labels = model_.graph.cardinality(variable);
  if (labels == 1) return;
  uses_floors_ = true;
  const int label = (state_.labels()[variable] + 1 + random.below(labels - 1)) % labels;
  const std::span<const Merit> merits = weigh(variable);
  const Merit first_gain = merits[label] - merits[state_.labels()[variable]];
  if (first_gain.broken >= Assignment::barred) return;
  const double threshold = std::log(random.uniform());
  if (first_gain.broken == 0) {
    if (coldness_ * first_gain.score > threshold) state_.set(variable, label);
    return;
  }
  const auto choose = [&](std::span<const Option> /*options*/, std::span<const double> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    return random.uniform() < total ? random.choose(weights, total) : -1;
  };
  const std::optional<double> gain = walk({variable, label}, first_gain.score, choose);
  const double log_ratio = gain ? coldness_ * *gain - log_share_of_path() : impossible;
  if (log_ratio <= threshold) return undo();  // the way back can only lower it
  const std::optional<double> way_back = walk_back(random);
  if (!way_back || log_ratio + *way_back <= threshold) return;
  for (const Change& made : proposal_) state_.set(made.variable, made.label);
}

std::optional<double> RepairMove::force(int variable, int label) {
  uses_floors_ = false;
  coldness_ = 1;
  const std::span<const Merit> merits = weigh(variable);
  const Merit first_gain = merits[label] - merits[state_.labels()[variable]];
  if (first_gain.broken >= Assignment::barred) return std::nullopt;
  int patience = 2;
  const auto choose_best = [&](std::span<const Option> options, std::span<const double> weights) {
    const int best = static_cast<int>(std::max_element(weights.begin(), weights.end()) - weights.begin());
    return options[best].mends || patience-- > 0 ? best : -1;
  };
  const std::optional<double> gain = walk({variable, label}, first_gain.score, choose_best);
  if (!gain) undo();
  return gain;
}

}  // namespace rsmap
