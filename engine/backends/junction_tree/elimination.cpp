#include "backends/junction_tree/elimination.hpp"

#include <algorithm>
#include <queue>

#include "backends/schedule.hpp"

namespace rsmap {
namespace {

/// Beyond this many neighbours no table could be stored, so a variable is not even costed.
constexpr size_t max_neighbours = 64;

/// The graph of which variables share a table, as elimination changes it.
class Eliminator {
 public:
  explicit Eliminator(const Subgraph& graph)
      : graph_(graph),
        neighbours_(graph.variable_count()),
        degree_(graph.variable_count()),
        gone_(graph.variable_count()) {
    for (int factor = 0; factor < graph.factor_count(); ++factor) {
      for (const int a : graph.scopes[factor]) {
        for (const int b : graph.scopes[factor]) {
          if (a != b) neighbours_[a].push_back(b);
        }
      }
    }
    for (int variable = 0; variable < graph.variable_count(); ++variable) {
      std::vector<int>& list = neighbours_[variable];
      std::sort(list.begin(), list.end());
      list.erase(std::unique(list.begin(), list.end()), list.end());
      degree_[variable] = list.size();
    }
  }

  /// Always takes the variable that joins the fewest new pairs, weighted by their labels.
  std::optional<Elimination> least_fill(double most_entries) {
    using Candidate = std::pair<Cost, int>;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
    std::vector<Cost> costs(graph_.variable_count());
    const auto offer = [&](int variable) {
      costs[variable] = cost(variable);
      if (degree_[variable] <= max_neighbours) queue.emplace(costs[variable], variable);
    };
    for (int variable = 0; variable < graph_.variable_count(); ++variable) offer(variable);
    for (; !queue.empty() && result_.entries <= most_entries;) {
      const auto [offered, variable] = queue.top();
      queue.pop();
      if (gone_[variable] || offered != costs[variable]) continue;
      eliminate(variable);
      for (const int neighbour : neighbours_[variable]) offer(neighbour);
    }
    if (std::ssize(result_.order) < graph_.variable_count() || result_.entries > most_entries) return std::nullopt;
    return std::move(result_);
  }

 private:
  /// The new pairs, then the size of the table.
  using Cost = std::pair<double, double>;

  /// Departed neighbours are dropped only here, so that a hub is not rewritten for each of its leaves.
  const std::vector<int>& remaining_neighbours(int variable) {
    std::erase_if(neighbours_[variable], [&](int neighbour) { return gone_[neighbour]; });
    return neighbours_[variable];
  }

  [[nodiscard]] bool joined(int a, int b) const {
    return std::binary_search(neighbours_[a].begin(), neighbours_[a].end(), b);
  }

  double table_size(int variable) {
    double size = graph_.cardinality(variable);
    for (const int neighbour : remaining_neighbours(variable)) size *= graph_.cardinality(neighbour);
    return size;
  }

  Cost cost(int variable) {
    if (degree_[variable] > max_neighbours) return {-1, -1};
    const std::vector<int>& list = remaining_neighbours(variable);
    double fill = 0;
    for (size_t i = 0; i < list.size(); ++i) {
      for (size_t j = 0; j < i; ++j)
        fill += joined(list[i], list[j]) ? 0 : graph_.cardinality(list[i]) * double(graph_.cardinality(list[j]));
    }
    return {fill, table_size(variable)};
  }

  void eliminate(int variable) {
    result_.entries += table_size(variable);
    result_.order.push_back(variable);
    result_.separators.add(neighbours_[variable]);
    gone_[variable] = true;
    for (const int a : neighbours_[variable]) {
      --degree_[a];
      for (const int b : neighbours_[variable]) {
        if (a == b || joined(a, b)) continue;
        neighbours_[a].insert(std::lower_bound(neighbours_[a].begin(), neighbours_[a].end(), b), b);
        ++degree_[a];
      }
    }
  }

  const Subgraph& graph_;
  std::vector<std::vector<int>> neighbours_;
  std::vector<size_t> degree_;
  std::vector<bool> gone_;
  Elimination result_;
};

/// From the leaves in: a variable's separator is what is left of the one factor that leads to the root.
Elimination peel_forest(const Subgraph& graph) {
  const Lists<int> incidence = graph.incidence();
  Elimination result{breadth_first_order(graph, incidence)};
  std::reverse(result.order.begin(), result.order.end());
  std::vector<bool> gone(graph.variable_count());
  for (const int variable : result.order) {
    gone[variable] = true;
    double size = graph.cardinality(variable);
    for (const int factor : incidence[variable]) {
      for (const int neighbour : graph.scopes[factor]) {
        if (gone[neighbour]) continue;
        result.separators.push(neighbour);
        size *= graph.cardinality(neighbour);
      }
    }
    result.separators.close();
    result.entries += size;
  }
  return result;
}

}  // namespace

std::optional<Elimination> plan_elimination(const Subgraph& graph, double most_entries) {
  std::optional<Elimination> result =
      graph.is_forest() ? peel_forest(graph) : Eliminator(graph).least_fill(most_entries);
  if (!result || result->entries > most_entries) return std::nullopt;
  std::vector<int> step_of(graph.variable_count());
  for (int step = 0; step < graph.variable_count(); ++step) step_of[result->order[step]] = step;
  for (int step = 0; step < graph.variable_count(); ++step) {
    const std::span<int> separator = result->separators[step];
    std::sort(separator.begin(), separator.end(), [&](int a, int b) { return step_of[a] < step_of[b]; });
  }
  return result;
}

}  // namespace rsmap
