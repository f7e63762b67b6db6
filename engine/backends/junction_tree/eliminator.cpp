#include "backends/junction_tree/eliminator.hpp"

#include <algorithm>
#include <cmath>

namespace rsmap {
namespace {

/// Beyond this many neighbours no table could be stored, so a variable is not even costed.
constexpr size_t max_neighbours = 48;
/// A list longer than this is searched, not scanned.
constexpr size_t hub_neighbours = 256;
constexpr double not_offered = -1;

}  // namespace

Eliminator::Eliminator(const Subgraph& graph, const Control& control)
    : graph_(graph),
      control_(control),
      neighbours_(graph.variable_count()),
      degree_(graph.variable_count()),
      gone_(graph.variable_count()),
      marks_(graph.variable_count()),
      bias_(graph.variable_count(), 1),
      costs_(graph.variable_count()),
      fill_(graph.variable_count()) {
  const Lists<int> incidence = graph.incidence();
  for (int variable = 0; variable < graph.variable_count(); ++variable) {
    std::vector<int>& list = neighbours_[variable];
    mark({&variable, 1});
    for (const int factor : incidence[variable]) {
      for (const int other : graph.scopes[factor]) {
        if (marks_[other] != latest_mark_) list.push_back(other);
        marks_[other] = latest_mark_;
      }
    }
    std::sort(list.begin(), list.end());
    degree_[variable] = list.size();
  }
}

std::optional<Elimination> Eliminator::least_fill(double most_entries, std::uint64_t seed) {
  Random random(seed);
  const double blur = seed == 0 ? 0 : random.uniform() * random.uniform();
  for (double& bias : bias_) bias += blur * random.uniform();
  return run(most_entries);
}

std::optional<Elimination> Eliminator::sweep(double most_entries, std::span<const int> order) {
  sweeps_ = true;
  for (size_t rank = 0; rank < order.size(); ++rank) bias_[order[rank]] = static_cast<double>(rank + 1);
  return run(most_entries);
}

std::optional<Elimination> Eliminator::run(double most_entries) {
  constexpr size_t steps_per_check = 4096;
  for (int variable = 0; variable < graph_.variable_count(); ++variable) offer(variable);
  while (!queue_.empty() && result_.entries <= most_entries) {
    const auto [cost, variable] = queue_.top();
    queue_.pop();
    if (gone_[variable] || cost != costs_[variable]) continue;
    eliminate(variable);
    if (result_.order.size() % steps_per_check != 0) continue;
    if (!control_.proceed([] { return "looking for an order of elimination"; })) return std::nullopt;
  }
  if (std::ssize(result_.order) < graph_.variable_count() || result_.entries > most_entries) return std::nullopt;
  return std::move(result_);
}

/// Departed neighbours are dropped only here, so that a hub is not rewritten for each of its leaves.
const std::vector<int>& Eliminator::remaining_neighbours(int variable) {
  std::erase_if(neighbours_[variable], [&](int neighbour) { return gone_[neighbour]; });
  return neighbours_[variable];
}

bool Eliminator::joined(int a, int b) const {
  return std::binary_search(neighbours_[a].begin(), neighbours_[a].end(), b);
}

void Eliminator::mark(std::span<const int> variables) {
  ++latest_mark_;
  for (const int variable : variables) marks_[variable] = latest_mark_;
}

double Eliminator::count_fill(int variable) {
  const std::vector<int>& list = remaining_neighbours(variable);
  mark(list);
  std::int64_t labels = 0;
  for (const int a : list) labels += graph_.cardinality(a);
  std::int64_t fill = 0;
  for (const int a : list) {
    std::int64_t linked = graph_.cardinality(a);
    if (neighbours_[a].size() > hub_neighbours) {
      for (const int b : list) linked += joined(a, b) ? graph_.cardinality(b) : 0;
    } else {
      for (const int b : neighbours_[a]) linked += marks_[b] == latest_mark_ ? graph_.cardinality(b) : 0;
    }
    work_ += static_cast<double>(std::min(neighbours_[a].size(), hub_neighbours));
    fill += graph_.cardinality(a) * (labels - linked);
  }
  return static_cast<double>(fill) / 2;
}

void Eliminator::offer(int variable) {
  costs_[variable] = not_offered;
  if (degree_[variable] > max_neighbours) return;
  if (!sweeps_) fill_[variable] = count_fill(variable);
  enqueue(variable, sweeps_ ? (degree_[variable] > 2 ? 1 : 0) : fill_[variable]);
}

void Eliminator::enqueue(int variable, double cost) {
  constexpr double steps_per_push = 40;
  constexpr double tie_break = 1e-3;
  work_ += steps_per_push;
  costs_[variable] = (cost + (sweeps_ ? 0 : tie_break * static_cast<double>(degree_[variable]))) * bias_[variable];
  queue_.emplace(costs_[variable], variable);
}

void Eliminator::join(int a, int b) {
  if (!sweeps_ && std::max(neighbours_[a].size(), neighbours_[b].size()) <= hub_neighbours) {
    mark(neighbours_[a]);
    for (const int common : neighbours_[b]) {
      if (marks_[common] != latest_mark_ || gone_[common] || costs_[common] == not_offered) continue;
      fill_[common] -= static_cast<double>(graph_.cardinality(a)) * graph_.cardinality(b);
      relieved_.push_back(common);
    }
    work_ += static_cast<double>(neighbours_[a].size() + neighbours_[b].size());
  }
  for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
    neighbours_[from].insert(std::lower_bound(neighbours_[from].begin(), neighbours_[from].end(), to), to);
    ++degree_[from];
  }
}

void Eliminator::eliminate(int variable) {
  const std::vector<int>& list = remaining_neighbours(variable);
  result_.order.push_back(variable);
  for (const int neighbour : list) result_.separators.push(neighbour);
  result_.close_step(graph_);
  gone_[variable] = 1;
  relieved_.clear();
  for (size_t i = 0; i < list.size(); ++i) {
    --degree_[list[i]];
    for (size_t j = 0; j < i; ++j) {
      if (!joined(list[i], list[j])) join(list[i], list[j]);
    }
  }
  work_ += static_cast<double>(4 * list.size() * list.size());
  mark(list);
  for (const int other : relieved_) {
    if (marks_[other] != latest_mark_) enqueue(other, std::max(fill_[other], 0.0));
    marks_[other] = latest_mark_;
  }
  for (const int neighbour : list) offer(neighbour);
}

}  // namespace rsmap
