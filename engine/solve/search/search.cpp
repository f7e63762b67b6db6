#include "solve/search/search.hpp"

#include "backends/schedule.hpp"
#include "backends/walk/possible_world.hpp"
#include "solve/search/crossover.hpp"
#include "solve/search/fusion.hpp"
#include "solve/search/runners_up.hpp"
#include "solve/search/tree_move.hpp"

namespace rsmap {

Search::Search(const Subgraph& graph, const Tables& tables, std::span<const double> fields, const SolveOptions& options)
    : graph_(graph),
      options_(options),
      model_(graph, tables, Reduction::max),
      chain_(model_, fields, Random(options.seed)),
      state_(chain_.state) {}

bool Search::may_go_on(double last_work) const {
  return state_.work < last_work && options_.control.proceed([] { return "searching for a better world"; });
}

bool Search::cut_exactly() {
  for (int variable = 0; variable < graph_.variable_count(); ++variable) {
    if (graph_.cardinality(variable) != 2 || !model_.guarded[variable].empty()) return false;
    if (largest(graph_.of(variable, state_.fields)) == impossible) return false;
  }
  const std::vector<int> second_labels(graph_.variable_count(), 1);
  if (!has_only_pairs(model_) || !is_exact_fusion(state_, second_labels)) return false;
  state_.set_all(fuse(state_, second_labels));
  return true;
}

bool Search::start_from(std::span<const double> log_beliefs, bool are_exact) {
  // The tables that are already labelled settle the beliefs' ties, and steer clear of constraints.
  const double table_weight = are_exact ? 0 : 1e-4;
  std::vector<int> labels(graph_.variable_count());
  std::vector<int> labelled(graph_.factor_count());
  std::vector<double> scores;
  std::vector<Merit> merits;
  for (const int variable : breadth_first_order(graph_, model_.incidence)) {
    merits.clear();
    for (const double belief : graph_.of(variable, log_beliefs))
      merits.push_back(belief == impossible ? Merit{0, Assignment::barred} : Merit{belief, 0});
    scores.resize(merits.size());
    for (const int factor : model_.incidence[variable]) {
      if (++labelled[factor] < std::ssize(graph_.scopes[factor]) || model_.is_large(factor)) continue;
      model_.scores_along(factor, variable, labels, scores);
      for (size_t label = 0; label < scores.size(); ++label)
        merits[label] += Merit::of(scores[label] == impossible ? impossible : table_weight * scores[label]);
    }
    const auto worse = [](const Merit& a, const Merit& b) {
      return std::tie(b.broken, a.score) < std::tie(a.broken, b.score);
    };
    labels[variable] = static_cast<int>(std::max_element(merits.begin(), merits.end(), worse) - merits.begin());
  }
  state_.set_all(labels);
  return make_possible(state_, chain_.random, options_.control);
}

void Search::climb() {
  for (bool improved = true; improved;) {
    improved = false;
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      const int best = best_label(state_.weigh(variable), labels()[variable]);
      improved = improved || best != labels()[variable];
      state_.set(variable, best);
    }
    improved = improved && options_.control.proceed();
  }
}

/// Tries each label that would score more if a constraint did not forbid it, with the repairs that it takes.
void Search::force_blocked_labels(double last_work) {
  for (bool improved = true; improved;) {
    improved = false;
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      if (model_.guarded[variable].empty()) continue;
      const std::span<const Merit> merits = state_.weigh(variable);
      const double current = merits[labels()[variable]].score;
      int tempting = labels()[variable];
      for (int label = 0; label < std::ssize(merits); ++label) {
        // A broken large clique hides its score, so there any label might tempt.
        const bool tempts = merits[label].score > current || !model_.sliced[variable].empty();
        const bool beats_others = tempting == labels()[variable] || merits[label].score > merits[tempting].score;
        if (tempts && beats_others && merits[label].broken > 0 && merits[label].broken < Assignment::barred)
          tempting = label;
      }
      if (tempting == labels()[variable]) continue;
      if (!may_go_on(last_work)) return;
      const std::optional<double> gain = chain_.repair.force(variable, tempting);
      const bool gains = gain && Merit{*gain}.beats({});
      if (gain && !gains) chain_.repair.undo();
      improved = improved || gains;
    }
  }
}

/// Offers each label in turn to all variables at once.
void Search::expand_labels(double last_work) {
  if (!has_only_pairs(model_)) return;
  int most_labels = 0;
  for (int variable = 0; variable < graph_.variable_count(); ++variable)
    most_labels = std::max(most_labels, graph_.cardinality(variable));
  std::vector<int> proposal(graph_.variable_count());
  for (int label = 0, in_vain = 0; in_vain < most_labels && may_go_on(last_work); label = (label + 1) % most_labels) {
    for (int variable = 0; variable < graph_.variable_count(); ++variable)
      proposal[variable] = label < graph_.cardinality(variable) ? label : labels()[variable];
    in_vain = adopt_better_parts(state_, fuse(state_, proposal)) ? 1 : in_vain + 1;
  }
}

void Search::polish(double last_work) {
  constexpr int patience = 2;
  climb();
  force_blocked_labels(last_work);
  for (int in_vain = 0; in_vain < patience && may_go_on(last_work);)
    in_vain = improve_along_forest(state_, chain_.random) ? 0 : in_vain + 1;
  climb();
}

/// The median of what a variable's second best label would lose: the scale for temperatures.
double Search::typical_loss() {
  std::vector<double> losses;
  for (int variable = 0; variable < graph_.variable_count(); ++variable) {
    const std::span<const Merit> merits = state_.weigh(variable);
    double least = -impossible;
    for (const Merit& merit : merits) {
      const double loss = std::abs(merits[labels()[variable]].score - merit.score);
      if (loss > 1e-9 && merit.broken < Assignment::barred) least = std::min(least, loss);
    }
    if (std::isfinite(least)) losses.push_back(least);
  }
  if (losses.empty()) return 1;
  std::nth_element(losses.begin(), losses.begin() + std::ssize(losses) / 2, losses.end());
  return losses[losses.size() / 2];
}

/// Tight constraints can wall off better worlds from any amount of heat.
void Search::start_afresh(int number, std::span<const int> otherwise) {
  constexpr double sweeps_worth = 20;
  state_.set_all(scattered_labels(graph_, number, chain_.random));
  if (!walk_to_possible(state_, 1e4 + sweeps_worth * model_.work, chain_.random, options_.control))
    state_.set_all(otherwise);
}

void Search::anneal(double temperature, int sweeps) {
  constexpr double cooling = 8;
  for (int sweep = 0; sweep < sweeps && options_.control.proceed(); ++sweep)
    chain_.sweep({}, std::pow(cooling, static_cast<double>(sweep) / sweeps) / temperature);
}

void Search::improve(double allowance) {
  constexpr double allowances_for_cuts = 16;
  constexpr double allowances_for_annealing = 4;
  constexpr size_t most_remembered = 64;
  climb();
  if (allowance == 0) return;
  expand_labels(state_.work + allowances_for_cuts * allowance);
  polish(state_.work + allowances_for_annealing * allowance);

  // Each run heats the best world to some temperature, cools it, and keeps whichever parts came out better.
  const double first_work = state_.work;
  const double last_work = first_work + allowances_for_annealing * allowance;
  const double scale = typical_loss();
  double gainful_work = first_work;
  for (int run = 0, gainful_run = 0; may_go_on(last_work); ++run) {
    const int sweeps = 16 << (run / 4 % 5);
    const bool is_stale =
        run > 2 * gainful_run + 200 || state_.work - gainful_work > gainful_work - first_work + allowance;
    if (is_stale || state_.work + sweeps * model_.work > last_work) break;
    const std::vector<int> best = labels();
    if (run % 4 == 0 && !model_.guarded.items().empty()) start_afresh(run / 4, best);
    anneal(scale * std::pow(2, 3 * chain_.random.uniform() - 2), sweeps);
    polish(last_work);
    const std::vector<int> found = labels();
    if (local_optima_.size() < most_remembered && found != best) local_optima_.push_back(found);
    state_.set_all(best);
    if (!adopt_better_parts(state_, found)) continue;
    polish(last_work);
    gainful_work = state_.work;
    gainful_run = run;
  }
}

std::vector<World> Search::best_worlds(int count, double allowance) {
  if (count == 1) return {{state_.merit().score, labels()}};
  local_optima_.push_back(labels());
  return list_runners_up(chain_, local_optima_, count, allowance, options_.control);
}

}  // namespace rsmap
