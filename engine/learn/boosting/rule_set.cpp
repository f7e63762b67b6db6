#include "learn/boosting/rule_set.hpp"

namespace rsmap::boosting {
namespace {

bool high_is_smaller(const Tree& tree, const Tree::Node& node) {
  return tree.nodes[node.high].size() <= tree.nodes[node.low].size();
}

/// The leaf that is reached when none of the subtree's rules holds.
size_t usual_leaf(const Tree& tree, size_t index) {
  while (!tree.nodes[index].is_leaf()) {
    const Tree::Node& node = tree.nodes[index];
    index = high_is_smaller(tree, node) ? node.low : node.high;
  }
  return index;
}

}  // namespace

std::span<double> RuleSet::weights_of(const Rule& rule) {
  const auto [found, is_new] = positions_.try_emplace(rule_sql(rule), rules.size());
  if (is_new) {
    rules.push_back(rule);
    names.push_back(found->first);
    weights.resize(weights.size() + bias.size());
  }
  return std::span(weights).subspan(found->second * bias.size(), bias.size());
}

void RuleSet::add(const Tree& tree, std::span<const BinnedColumn> columns, std::span<const double> values,
                  double scale) {
  const size_t rows = bias.size();
  const auto usual = [&](size_t index) { return values.subspan(usual_leaf(tree, index) * rows, rows); };
  for (size_t row = 0; row < rows; ++row) bias[row] += scale * usual(0)[row];
  std::vector<Rule> paths(tree.nodes.size());
  for (size_t index = 0; index < tree.nodes.size(); ++index) {
    const Tree::Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    const Split& split = node.split;
    paths[node.low] = paths[node.high] = paths[index];
    paths[node.low].push_back(columns[split.column].side(split.bin, false, split.missing == Split::Missing::low));
    paths[node.high].push_back(columns[split.column].side(split.bin, true, split.missing == Split::Missing::high));
    const int smaller = high_is_smaller(tree, node) ? node.high : node.low;
    const std::span<const double> inside = usual(smaller);
    const std::span<const double> outside = usual(index);
    const std::span<double> own = weights_of(simplified(paths[smaller]));
    for (size_t row = 0; row < rows; ++row) own[row] += scale * (inside[row] - outside[row]);
  }
}

}  // namespace rsmap::boosting
