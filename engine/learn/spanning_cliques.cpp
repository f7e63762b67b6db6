#include "learn/spanning_cliques.hpp"

#include "solve/component_solver.hpp"
#include "support/log_math.hpp"
#include "support/parallel.hpp"

namespace rsmap {

SpanningCliques::SpanningCliques(const FactorGraph& graph, const Evidence& evidence)
    : graph_(graph), fields_(graph.first_label.back()) {
  std::vector<size_t> first_label(evidence.size());
  for (int id = 0; id < graph.variable_count(); ++id) first_label[graph.network_variable[id]] = graph.first_label[id];
  for (const LargeClique* clique : graph.spanning) {
    for (const int variable : clique->variables) {
      known_labels_.push(evidence[variable]);
      for (int label = 0; label < graph.network.cardinality[variable]; ++label) {
        if (label != evidence[variable]) tried_.push(first_label[variable] + label);
      }
    }
    known_labels_.close();
    tried_.close();
  }
  gains_.resize(tried_.items().size());
}

std::unique_ptr<Scorer> SpanningCliques::scorer(size_t clique, Weights weights) const {
  return graph_.spanning[clique]->scorer(weights, known_labels_[clique], Reduction::sum);
}

template <class Visit>
void SpanningCliques::for_each_change(size_t clique, Scorer& scorer, const Visit& visit) const {
  const std::vector<int>& variables = graph_.spanning[clique]->variables;
  size_t change = tried_.offset(clique);
  for (int position = 0; position < std::ssize(variables); ++position) {
    const int known = known_labels_[clique][position];
    for (int label = 0; label < graph_.network.cardinality[variables[position]]; ++label) {
      if (label == known) continue;
      scorer.set(position, label);
      visit(change++);
    }
    scorer.set(position, known);
  }
}

std::span<const double> SpanningCliques::fields(Weights weights) {
  parallel_ranges(tried_.size(), tried_.size() / 64 + 1, [&](size_t begin, size_t end) {
    for (size_t clique = begin; clique < end; ++clique) {
      const std::unique_ptr<Scorer> state = scorer(clique, weights);
      const double as_known = state->score();
      if (as_known == impossible) throw Contradiction({});
      for_each_change(clique, *state, [&](size_t change) { gains_[change] = state->score() - as_known; });
    }
  });
  std::fill(fields_.begin(), fields_.end(), 0);
  for (size_t change = 0; change < gains_.size(); ++change) fields_[tried_.items()[change]] += gains_[change];
  return fields_;
}

void SpanningCliques::add_expectations(size_t clique, Weights weights, std::span<const double> probabilities,
                                       std::span<double> totals) const {
  const std::unique_ptr<Scorer> state = scorer(clique, weights);
  double changed = 0;
  for_each_change(clique, *state, [&](size_t change) {
    const double probability = probabilities[tried_.items()[change]];
    if (probability > 0) state->add_features(probability, totals);
    changed += probability;
  });
  state->add_features(-changed, totals);
}

}  // namespace rsmap
