#include "backends/walk/possible_world.hpp"

#include "backends/walk/backtracking.hpp"

namespace rsmap {
namespace {

/// Returns false if some variable has no label left.
bool leave_barred_labels(Assignment& state) {
  for (int variable = 0; variable < std::ssize(state.labels()); ++variable) {
    const std::span<const double> field = state.model.graph.of(variable, state.fields);
    if (field[state.labels()[variable]] != impossible) continue;
    if (largest(field) == impossible) return false;
    state.set(variable, best_label(state.weigh(variable), 0));
  }
  return true;
}

/// Changes one variable of a broken factor, as WalkSAT does: mostly the best change, sometimes any. Returns which.
int mend(Assignment& state, int factor, Random& random) {
  constexpr size_t most_tried = 8;
  constexpr double noise = 0.15;
  const std::span<const int> scope = state.model.graph.scopes[factor];
  const bool at_random = random.uniform() < noise;
  int chosen = scope[0];
  int chosen_label = state.labels()[chosen];
  Merit best{0, Assignment::barred / 2};
  const size_t first = random.below(scope.size());
  for (size_t i = 0; i < std::min(scope.size(), most_tried); ++i) {
    const int variable = scope[(first + i) % scope.size()];
    const std::span<const Merit> merits = state.weigh(variable);
    for (int label = 0; label < std::ssize(merits); ++label) {
      if (label == state.labels()[variable] || merits[label].broken >= Assignment::barred) continue;
      // Scores play no part: they would pull the walk back to where it came from.
      const Merit gain{random.uniform(),
                       at_random ? 0 : merits[label].broken - merits[state.labels()[variable]].broken};
      if (!gain.beats(best)) continue;
      best = gain;
      chosen = variable;
      chosen_label = label;
    }
  }
  state.set(chosen, chosen_label);
  return chosen;
}

}  // namespace

bool walk_to_possible(Assignment& state, double work, Random& random, const Control& control) {
  if (!leave_barred_labels(state)) return false;
  constexpr int moves_per_check = 1024;
  const LocalModel& model = state.model;
  std::vector<int> suspects;
  std::vector<bool> suspected(model.graph.factor_count());
  const auto check = [&](int factor) {
    if (suspected[factor] || !model.is_hard(factor) || state.factor_score(factor) != impossible) return;
    suspected[factor] = true;
    suspects.push_back(factor);
  };
  for (int factor = 0; factor < model.graph.factor_count(); ++factor) check(factor);
  const double last_work = state.work + work;
  for (int moves = 1; !suspects.empty(); ++moves) {
    std::swap(suspects[random.below(suspects.size())], suspects.back());
    if (state.factor_score(suspects.back()) != impossible) {
      suspected[suspects.back()] = false;
      suspects.pop_back();
      continue;
    }
    if (state.work > last_work) return false;
    if (moves % moves_per_check == 0) control.proceed([] { return "looking for a world that meets the constraints"; });
    const std::span<const int> touched = model.guarded[mend(state, suspects.back(), random)];
    std::for_each(touched.begin(), touched.end(), check);
    state.work += 20 + 4 * static_cast<double>(touched.size());
  }
  return true;
}

bool make_possible(Assignment& state, Random& random, const Control& control) {
  // A walk is quick on loose constraints and a search on tight ones, so they take turns with ever more patience.
  constexpr int rounds = 5;
  constexpr double most_work = 3e8;
  double work = 1e5 + 20 * state.model.work;
  for (int round = 0; round < rounds; ++round, work = std::max(work, std::min(8 * work, most_work))) {
    if (round > 0) state.set_all(scattered_labels(state.model.graph, round - 1, random));
    const std::vector<int> start = state.labels();
    if (!leave_barred_labels(state)) return false;
    if (walk_to_possible(state, work, random, control)) return true;
    if (const std::optional<bool> found = backtrack(state, start, work, control)) return *found;
    // There are no beliefs so far without a world, so the first rounds, which are short, ignore the timeout.
    if (!control.proceed() && round > 1) break;
  }
  throw NoWorldFound(
      fmt::format("found no world that meets the hard constraints on a group of {} variables, though there may be one; "
                  "method = 'exact' settles it",
                  state.labels().size()));
}

std::vector<int> scattered_labels(const Subgraph& graph, int number, Random& random) {
  std::vector<int> labels(graph.variable_count());
  for (int variable = 0; number > 0 && variable < graph.variable_count(); ++variable)
    labels[variable] = number == 1 ? graph.cardinality(variable) - 1 : random.below(graph.cardinality(variable));
  return labels;
}

}  // namespace rsmap
