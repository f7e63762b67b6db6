#include "small_networks.hpp"

#include <utility>

#include "files/uai/conversion.hpp"
#include "support/log_math.hpp"
#include "support/odometer.hpp"

namespace rsmap::test {
namespace {

class SumScorer final : public Scorer {
 public:
  SumScorer(const std::vector<double>& scores, double weight, std::span<const int> labels)
      : scores_(scores),
        weight_(weight),
        labels_(labels.begin(), labels.end()),
        sum_(std::accumulate(labels.begin(), labels.end(), 0)) {}

  void set(int position, int label) override { sum_ += label - std::exchange(labels_[position], label); }
  double score() override { return weight_ * scores_[sum_]; }
  void add_features(double share, std::span<double> totals) override { totals[0] += share * scores_[sum_]; }

 private:
  const std::vector<double>& scores_;
  double weight_;
  std::vector<int> labels_;
  int sum_;
};

/// The scores are one feature, whose weight is the first, or 1 if there are none.
struct SumClique final : LargeClique {
  [[nodiscard]] std::unique_ptr<Scorer> scorer(Weights weights, std::span<const int> labels,
                                               Reduction /*reduction*/) const override {
    return std::make_unique<SumScorer>(scores, weights.empty() ? 1 : weights[0], labels);
  }
  std::vector<double> scores;
};

}  // namespace

SmallNetwork::SmallNetwork(int seed, int variables, int least_labels, int most_labels) : random(seed) {
  for (int variable = 0; variable < variables; ++variable) {
    model.cardinality.push_back(least_labels + static_cast<int>(random() % (most_labels - least_labels + 1)));
    add_random_table({variable}, 1);
  }
}

void SmallNetwork::add_table(const std::vector<int>& scope,
                             const std::function<double(const std::vector<int>&)>& score) {
  std::vector<int> limits(scope.size());
  std::transform(scope.begin(), scope.end(), limits.begin(), [&](int variable) { return model.cardinality[variable]; });
  std::vector<int> labels(scope.size());
  do {
    model.scores.push(score(labels));
  } while (next_combination(labels, limits));
  model.scores.close();
  model.scopes.add(scope);
}

void SmallNetwork::add_random_table(const std::vector<int>& scope, double strength, double zeros) {
  std::uniform_real_distribution<double> uniform;
  add_table(scope, [&](const std::vector<int>& /*labels*/) {
    return uniform(random) < zeros ? impossible : strength * (2 * uniform(random) - 1);
  });
}

std::vector<int> SmallNetwork::random_scope(int arity) {
  std::vector<int> scope(model.cardinality.size());
  std::iota(scope.begin(), scope.end(), 0);
  std::shuffle(scope.begin(), scope.end(), random);
  scope.resize(arity);
  return scope;
}

void SmallNetwork::add_random_tables(int count, int most_arity, double strength, double zeros) {
  for (; count > 0; --count)
    add_random_table(random_scope(2 + static_cast<int>(random() % (most_arity - 1))), strength, zeros);
}

void SmallNetwork::add_sum(const std::vector<int>& scope, std::vector<double> scores, const std::string& backend) {
  auto clique = std::make_shared<SumClique>();
  clique->variables = scope;
  clique->name = "sum";
  clique->backend.name = backend;
  clique->scores = std::move(scores);
  large.push_back(clique);
}

double SmallNetwork::score(const std::vector<int>& labels) const {
  double total = 0;
  const int* variables = model.scopes.items().data();
  for (size_t factor = 0; factor < model.scopes.size(); ++factor) {
    size_t entry = 0;
    for (size_t i = model.scopes.offset(factor); i < model.scopes.offset(factor + 1); ++i)
      entry = entry * model.cardinality[variables[i]] + labels[variables[i]];
    total += model.scores.items()[model.scores.offset(factor) + entry];
  }
  for (const std::shared_ptr<LargeClique>& clique : large) {
    int sum = 0;
    for (const int variable : clique->variables) sum += labels[variable];
    total += static_cast<const SumClique&>(*clique).scores[sum];
  }
  return total;
}

Network SmallNetwork::network() const {
  Network result = uai::to_network(model);
  result.large = large;
  return result;
}

Solution SmallNetwork::solve(const Question& question, const SolveOptions& options) const {
  const Evidence evidence(model.cardinality.size(), unknown);
  return rsmap::solve(network(), {}, {evidence}, question, options);
}

AllWorlds::AllWorlds(const SmallNetwork& network) {
  const std::vector<int>& limits = network.model.cardinality;
  for (const int count : limits) marginals.emplace_back(count);
  std::vector<int> labels(limits.size());
  do {
    scores.push_back(network.score(labels));
  } while (next_combination(labels, limits));
  log_z = log_sum(scores);
  for (const double score : scores) {
    const double probability = std::exp(score - log_z);
    for (size_t variable = 0; variable < labels.size(); ++variable)
      marginals[variable][labels[variable]] += probability;
    next_combination(labels, limits);
  }
  std::erase(scores, impossible);
  std::sort(scores.begin(), scores.end(), std::greater());
}

double AllWorlds::largest_error(const Solution& solution) const {
  double worst = 0;
  for (size_t variable = 0; variable < marginals.size(); ++variable) {
    for (size_t label = 0; label < marginals[variable].size(); ++label) {
      const double error =
          std::abs(marginals[variable][label] - solution.probabilities[solution.first_label[variable] + label]);
      if (std::isnan(error)) return 1;
      worst = std::max(worst, error);
    }
  }
  return worst;
}

}  // namespace rsmap::test
