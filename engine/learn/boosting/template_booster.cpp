#include "learn/boosting/template_booster.hpp"

#include <cmath>

#include "learn/boosting/induced_features.hpp"
#include "solve/memory.hpp"
#include "support/parallel.hpp"

namespace rsmap::boosting {
namespace {

constexpr size_t scores_per_task = 32768;

}  // namespace

TemplateBooster::TemplateBooster(const TemplatePlan& plan, Cliques& cliques, size_t plain_features, Examples examples,
                                 const LearnOptions& learning, const BoostingOptions& options)
    : cliques_(cliques),
      plain_features_(plain_features),
      vocabulary_(plan, std::span(cliques.features).first(plain_features)),
      examples_(std::move(examples)),
      entropy_(learning.entropy),
      learning_rate_(options.learning_rate),
      residuals_{.outputs = examples_.is_binary ? 1 : examples_.rows,
                 .examples_compete = examples_.varies,
                 .ridge = static_cast<float>(1 + 1 / learning.prior_variance),
                 .l1 = static_cast<float>(std::min(learning.l1, 1e30))},
      columns_(bin_columns(cliques, plain_features, vocabulary_, examples_.variants, options.bins)),
      rules_(examples_.rows) {
  check_memory(Histograms::bytes_needed(columns_, residuals_.outputs, options.depth), learning.solving,
               fmt::format("boosting template {} with {} bins", plan.name, options.bins));
  grower_.emplace(columns_, examples_.size(), examples_.clique_count, residuals_.outputs, options);
  residuals_.pulls.resize(examples_.size() * residuals_.outputs);
  residuals_.curvatures.resize(residuals_.pulls.size());
}

void TemplateBooster::score_examples(std::span<double> weights) const {
  const size_t rows = examples_.rows;
  parallel_ranges(examples_.size(), 1024, [&](size_t begin, size_t end) {
    for (size_t example = begin; example < end; ++example) {
      double* const scores = &weights[examples_.first_score + example * rows];
      std::fill_n(scores, rows, 0);
      examples_.variants[example].for_each_feature(cliques_, [&](FeatureValue item) {
        for (size_t row = 0; row < rows; ++row)
          scores[row] += item.value * weights[cliques_.weight_index(item.feature, row)];
      });
    }
  });
}

void TemplateBooster::measure(const VirtualEvidence& inferred) {
  const size_t outputs = residuals_.outputs;
  parallel_ranges(examples_.size(), 1 + scores_per_task / outputs, [&](size_t begin, size_t end) {
    for (size_t example = begin; example < end; ++example) {
      const double per_clique = 1 / examples_.clique_counts[example];
      const double known = examples_.known_shares[example];
      const auto variance = [&](double expected) { return std::max(0.0, expected * (1 - expected * per_clique)); };
      const size_t first = examples_.first_score + (example + 1) * examples_.rows - outputs;
      for (size_t output = 0; output < outputs; ++output) {
        const double pull = inferred.pulls[first + output];
        // An unknown label tells only as much as its known neighbours move its belief.
        const double if_unknown = pull * pull * per_clique + entropy_ * variance(inferred.observed[first + output]);
        residuals_.pulls[example * outputs + output] = static_cast<float>(pull);
        residuals_.curvatures[example * outputs + output] =
            static_cast<float>(known * variance(inferred.believed[first + output]) + (1 - known) * if_unknown);
      }
    }
  });
}

double TemplateBooster::take_newton_step(std::span<const std::uint32_t> examples, std::span<double> values) const {
  constexpr double longest_step = 4;
  const size_t outputs = residuals_.outputs;
  std::vector<double> pulls(outputs);
  std::vector<double> curvatures(outputs);
  for (const std::uint32_t example : examples) {
    for (size_t output = 0; output < outputs; ++output) {
      pulls[output] += residuals_.pulls[example * outputs + output];
      curvatures[output] += residuals_.curvatures[example * outputs + output];
    }
  }
  const double correction = residuals_.overlap_correction(curvatures);
  double gain = 0;
  for (size_t output = 0; output < outputs; ++output) {
    const double pull = std::copysign(std::max(0.0, std::abs(pulls[output]) - residuals_.l1), pulls[output]);
    const double step = correction * pull / (curvatures[output] + residuals_.ridge);
    values.last(outputs)[output] = learning_rate_ * std::clamp(step, -longest_step, longest_step);
    gain += step * pull / 2;
  }
  return gain;
}

bool TemplateBooster::propose(const VirtualEvidence& inferred, std::span<double> step) {
  constexpr double least_gain = 0.005;
  const size_t rows = examples_.rows;
  measure(inferred);
  tree_ = &grower_->grow(residuals_);
  node_values_.assign(tree_->nodes.size() * rows, 0);
  const size_t nodes_per_task = examples_.size() * rows < scores_per_task ? tree_->nodes.size() : 1;
  const double gain = parallel_sum(tree_->nodes.size(), nodes_per_task, [&](size_t begin, size_t end) {
    double own_gain = 0;
    for (size_t index = begin; index < end; ++index) {
      const Tree::Node& node = tree_->nodes[index];
      if (!node.is_leaf()) continue;
      const std::span<const std::uint32_t> examples = std::span(tree_->examples).subspan(node.begin, node.size());
      const std::span<double> values = std::span(node_values_).subspan(index * rows, rows);
      own_gain += take_newton_step(examples, values);
      for (const std::uint32_t example : examples) {
        for (size_t row = rows - residuals_.outputs; row < rows; ++row)
          step[examples_.first_score + example * rows + row] = values[row];
      }
    }
    return own_gain;
  });
  return gain > least_gain;
}

void TemplateBooster::finish(std::vector<double>& weights, double memory_bytes) {
  const size_t rows = examples_.rows;
  const std::span<double> before = std::span(weights).subspan(cliques_.first_weight, cliques_.features.size() * rows);
  std::vector<double> result(before.begin(), before.end());
  std::fill(before.begin(), before.end(), 0);
  for (size_t row = 0; row < rows; ++row) result[Cliques::bias * rows + row] += rules_.bias[row];

  TextMap<size_t> positions;
  for (const Feature& feature : cliques_.features) positions.emplace(feature.name, positions.size());
  std::vector<Rule> fresh;
  Names names;
  for (size_t index = 0; index < rule_count(); ++index) {
    const Rule& rule = rules_.rules[index];
    std::string name = rules_.names[index];
    // `x IS NULL` is a plain feature already. Any other plain feature of the same name means something else.
    const bool may_be_plain = rule.size() == 1 && rule[0].accepts == null && !rule[0].operand.from_data;
    while (!may_be_plain && positions.contains(name) && positions[name] < plain_features_) name += ' ';
    const auto [found, is_new] = positions.try_emplace(name, positions.size());
    if (is_new) {
      fresh.push_back(rule);
      names.push_back(name);
      result.resize(result.size() + rows);
    }
    for (size_t row = 0; row < rows; ++row) result[found->second * rows + row] += rules_.weights[index * rows + row];
  }
  add_rule_features(cliques_, vocabulary_, fresh, names, memory_bytes);
  cliques_.first_weight = weights.size();
  weights.insert(weights.end(), result.begin(), result.end());
}

}  // namespace rsmap::boosting
