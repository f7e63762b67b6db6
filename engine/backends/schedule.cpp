#include "backends/schedule.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace rsmap {
namespace {

Lists<int> colour_greedily(const Subgraph& graph, const Lists<int>& incidence) {
  std::vector<int> colour(graph.variable_count(), -1);
  std::vector<int> last_seen_by;  // for each colour, the latest variable that has a neighbour of it
  for (int variable = 0; variable < graph.variable_count(); ++variable) {
    for (const int factor : incidence[variable]) {
      for (const int neighbour : graph.scopes[factor]) {
        if (colour[neighbour] >= 0) last_seen_by[colour[neighbour]] = variable;
      }
    }
    int chosen = 0;
    while (chosen < std::ssize(last_seen_by) && last_seen_by[chosen] == variable) ++chosen;
    if (chosen == std::ssize(last_seen_by)) last_seen_by.push_back(-1);
    colour[variable] = chosen;
  }
  return Lists<int>::grouped(last_seen_by.size(), [&](const auto& add) {
    for (int variable = 0; variable < graph.variable_count(); ++variable) add(colour[variable], variable);
  });
}

}  // namespace

std::vector<int> breadth_first_order(const Subgraph& graph, const Lists<int>& incidence) {
  std::vector<int> order;
  std::vector<bool> reached(graph.variable_count());
  std::vector<bool> crossed(graph.factor_count());
  const auto reach = [&](int variable) {
    if (!reached[variable]) order.push_back(variable);
    reached[variable] = true;
  };
  size_t next = 0;
  for (int root = 0; root < graph.variable_count(); ++root) {
    for (reach(root); next < order.size(); ++next) {
      for (const int factor : incidence[order[next]]) {
        if (!crossed[factor]) std::for_each(graph.scopes[factor].begin(), graph.scopes[factor].end(), reach);
        crossed[factor] = true;
      }
    }
  }
  return order;
}

Schedule::Schedule(const Subgraph& graph) : is_forest_(graph.is_forest()) {
  if (is_forest_) {
    colours_.add(breadth_first_order(graph, graph.incidence()));
  } else {
    colours_ = colour_greedily(graph, graph.incidence());
  }
}

double Schedule::sweep(size_t grain, const Visit& visit) const {
  if (is_forest_) {
    const int count = static_cast<int>(order().size());
    const double upward = visit(count - 1, -1, -1);
    return std::max(upward, visit(0, count, 1));
  }
  std::vector<double> changes(order().size() / grain + 1);
  for (size_t colour = 0; colour < colours_.size(); ++colour) {
    const size_t first = colours_.offset(colour);
    parallel_ranges(colours_[colour].size(), grain, [&](size_t begin, size_t end) {
      const double change = visit(static_cast<int>(first + begin), static_cast<int>(first + end), 1);
      changes[begin / grain] = std::max(changes[begin / grain], change);
    });
  }
  return *std::max_element(changes.begin(), changes.end());
}

}  // namespace rsmap
