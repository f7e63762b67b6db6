#include "backends/junction_tree/elimination.hpp"

#include <algorithm>

#include "backends/junction_tree/eliminator.hpp"
#include "backends/schedule.hpp"

namespace rsmap {
namespace {

/// From the leaves in: a variable's separator is what is left of the one factor that leads to the root.
Elimination peel_forest(const Subgraph& graph) {
  const Lists<int> incidence = graph.incidence();
  Elimination result{breadth_first_order(graph, incidence)};
  std::reverse(result.order.begin(), result.order.end());
  std::vector<bool> gone(graph.variable_count());
  for (const int variable : result.order) {
    gone[variable] = true;
    for (const int factor : incidence[variable]) {
      for (const int neighbour : graph.scopes[factor]) {
        if (!gone[neighbour]) result.separators.push(neighbour);
      }
    }
    result.close_step(graph);
  }
  return result;
}

/// At least `count` variables, if as many are connected to the centre, the nearest first.
std::vector<int> variables_around(const Subgraph& graph, const Lists<int>& incidence, int centre, size_t count) {
  std::vector<int> found{centre};
  std::vector<bool> reached(graph.variable_count());
  reached[centre] = true;
  for (size_t next = 0; next < found.size() && found.size() < count; ++next) {
    for (const int factor : incidence[found[next]]) {
      for (const int variable : graph.scopes[factor]) {
        if (!reached[variable]) found.push_back(variable);
        reached[variable] = true;
      }
    }
  }
  return found;
}

/// Tries orders for as long as that is cheap beside the inference itself.
std::optional<Elimination> search_orders(const Subgraph& graph, EliminationLimits limits, const Control& control,
                                         int most_attempts) {
  constexpr double share_for_search = 0.1;
  constexpr double greatest_gain = 512;  // an order further off than this will not be brought within the limits
  constexpr double most_work = 3e8;
  const double most_entries = std::min(limits.entries, 16 * limits.bytes);
  const Eliminator start(graph, control);
  std::optional<Elimination> best;
  double least_entries = most_entries * greatest_gain;
  bool has_hope = false;
  double work = 0;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    Eliminator eliminator = start;
    std::optional<Elimination> found;
    const double bound = best ? best->entries : least_entries;
    if (attempt % 8 == 1) {
      const Lists<int> incidence = graph.incidence();
      const size_t all = graph.variable_count();
      const int edge = variables_around(graph, incidence, attempt == 1 ? 0 : Random(attempt).below(all), all).back();
      found = eliminator.sweep(bound, variables_around(graph, incidence, edge, all));
    } else {
      found = eliminator.least_fill(bound, attempt);
    }
    work += eliminator.work();
    if (found) {
      has_hope = true;
      least_entries = std::min(least_entries, std::max(found->entries, most_entries));
      if (found->entries <= limits.entries && found->bytes() <= limits.bytes) best = std::move(found);
    }
    const double worth = std::min(most_work, share_for_search * (best ? best->entries : most_entries));
    if (attempt == 0 && !best) continue;
    if (!has_hope || work > worth || !control.proceed()) break;
  }
  return best;
}

/// Whether some small part is already too dear. That spares a large, tangled graph a long search in vain.
bool has_tangled_part(const Subgraph& graph, EliminationLimits limits, const Control& control) {
  constexpr size_t least_part = 2048;
  const size_t all = graph.variable_count();
  if (all < 2 * least_part) return false;
  const Lists<int> incidence = graph.incidence();
  for (size_t size = least_part; size <= std::max(least_part, all / 8); size *= 4) {
    std::vector<int> factors;
    for (const int variable : variables_around(graph, incidence, Random(size).below(all), size))
      factors.insert(factors.end(), incidence[variable].begin(), incidence[variable].end());
    std::sort(factors.begin(), factors.end());
    factors.erase(std::unique(factors.begin(), factors.end()), factors.end());
    if (!search_orders(Subgraph(graph, factors), limits, control, 2)) return true;
  }
  return false;
}

}  // namespace

void Elimination::close_step(const Subgraph& graph) {
  separators.close();
  const size_t step = separators.size() - 1;
  double size = 1;
  for (const int variable : separators[step]) size *= graph.cardinality(variable);
  entries += size * graph.cardinality(order[step]);
  message_entries += size;
  largest_message = std::max(largest_message, size);
}

std::optional<Elimination> plan_elimination(const Subgraph& graph, EliminationLimits limits, const Control& control) {
  constexpr int most_attempts = 2000;
  std::optional<Elimination> result;
  if (graph.is_forest()) {
    result = peel_forest(graph);
  } else if (!has_tangled_part(graph, limits, control)) {
    result = search_orders(graph, limits, control, most_attempts);
  }
  if (!result || result->bytes() > limits.bytes) return std::nullopt;
  std::vector<int> step_of(graph.variable_count());
  for (int step = 0; step < graph.variable_count(); ++step) step_of[result->order[step]] = step;
  for (int step = 0; step < graph.variable_count(); ++step) {
    const std::span<int> separator = result->separators[step];
    std::sort(separator.begin(), separator.end(), [&](int a, int b) { return step_of[a] < step_of[b]; });
  }
  return result;
}

}  // namespace rsmap
