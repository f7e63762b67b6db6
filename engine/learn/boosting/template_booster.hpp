#pragma once

#include "learn/boosting/examples.hpp"
#include "learn/boosting/rule_set.hpp"
#include "learn/boosting/virtual_evidence.hpp"

namespace rsmap::boosting {

/// Boosts one template: it fits a tree to its cliques' residuals in each round, and collects the trees as rules.
class TemplateBooster {
 public:
  /// `plain_features` counts those that come from the template's items. The cliques must outlive it.
  TemplateBooster(const TemplatePlan& plan, Cliques& cliques, size_t plain_features, Examples examples,
                  const LearnOptions& learning, const BoostingOptions& options);
  TemplateBooster(const TemplateBooster&) = delete;
  TemplateBooster& operator=(const TemplateBooster&) = delete;

  /// Sets the examples' scores to what the template's own weights give them. Both lie in `weights`.
  void score_examples(std::span<double> weights) const;
  /// Fits the next tree, and writes its scores to the examples' places in `step`. Returns whether it gains anything.
  bool propose(const VirtualEvidence& inferred, std::span<double> step);
  /// Keeps that much of the latest tree.
  void accept(double scale) { rules_.add(*tree_, columns_, node_values_, scale); }
  /// Appends the rules to the template's features, and their weights to the network's. Later templates may have copied
  /// where their weights begin, so this one's move to the end, and leave a gap.
  void finish(std::vector<double>& weights, double memory_bytes);

  /// Whether the latest tree is more than a bias.
  [[nodiscard]] bool splits() const { return tree_->nodes.size() > 1; }
  [[nodiscard]] size_t rule_count() const { return rules_.rules.size(); }

 private:
  void measure(const VirtualEvidence& inferred);
  /// Returns what the step gains.
  double take_newton_step(std::span<const std::uint32_t> examples, std::span<double> values) const;

  Cliques& cliques_;
  size_t plain_features_;
  Vocabulary vocabulary_;
  Examples examples_;
  double entropy_;
  double learning_rate_;
  Residuals residuals_;
  std::vector<BinnedColumn> columns_;
  std::optional<TreeGrower> grower_;
  RuleSet rules_;

  const Tree* tree_ = nullptr;
  std::vector<double> node_values_;
};

}  // namespace rsmap::boosting
