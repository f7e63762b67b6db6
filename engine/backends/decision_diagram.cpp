#include "backends/decision_diagram.hpp"

#include "support/hash.hpp"

namespace rsmap {

std::optional<DecisionDiagram> DecisionDiagram::of(std::span<const double> scores, std::span<const int> cardinalities) {
  constexpr int no_node = -1;
  constexpr size_t least_entries = 32;
  constexpr size_t entries_per_edge = 3;
  if (scores.size() < least_entries) return std::nullopt;
  const size_t most_edges = scores.size() / entries_per_edge;

  DecisionDiagram diagram;
  std::vector<int> nodes;
  std::unordered_map<double, int> leaves;
  for (const double score : scores) {
    nodes.push_back(score == impossible ? no_node : leaves.try_emplace(score, leaves.size()).first->second);
    if (leaves.size() > diagram.leaf_scores_.size()) diagram.leaf_scores_.push_back(score);
    if (leaves.size() > most_edges) return std::nullopt;
  }
  if (leaves.empty()) return std::nullopt;
  diagram.node_count_ = static_cast<int>(leaves.size());
  diagram.leaf_values_.resize(leaves.size());
  exponentiate(diagram.leaf_scores_, diagram.leaf_values_);

  for (size_t level = cardinalities.size(); level-- > 0;) {
    const int labels = cardinalities[level];
    const std::vector<int> none(labels, no_node);
    std::unordered_map<std::string_view, int> known{{bytes_of<int>(none), no_node}};
    std::vector<int> parents;
    for (size_t first = 0; first < nodes.size(); first += labels) {
      const std::span<const int> children(&nodes[first], labels);
      const auto [found, is_new] = known.try_emplace(bytes_of(children), diagram.node_count_);
      parents.push_back(found->second);
      for (int label = 0; is_new && label < labels; ++label) {
        if (children[label] != no_node) diagram.levels_.push({found->second, children[label], label});
      }
      diagram.node_count_ += is_new ? 1 : 0;
      if (diagram.levels_.items().size() > most_edges) return std::nullopt;
    }
    diagram.levels_.close();
    nodes = std::move(parents);
  }
  return diagram;
}

}  // namespace rsmap
