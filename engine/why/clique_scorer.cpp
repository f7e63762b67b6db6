#include "why/clique_scorer.hpp"

#include <array>

#include "network/potential.hpp"
#include "network/program_run.hpp"

namespace rsmap {
namespace {

class LabelScorer : public Scorer {
 public:
  LabelScorer(std::vector<int> labels, std::vector<int> cardinalities)
      : labels(std::move(labels)), cardinalities(std::move(cardinalities)) {}

  void set(int position, int label) override { labels[position] = label; }

  std::vector<int> labels;
  std::vector<int> cardinalities;
};

class TableScorer final : public LabelScorer {
 public:
  TableScorer(std::vector<int> labels, std::vector<int> cardinalities, const Cliques& cliques, int clique,
              Weights weights)
      : LabelScorer(std::move(labels), std::move(cardinalities)),
        cliques_(cliques),
        potential_(cliques.potential_of[clique]),
        weights_(weights) {}

  double score() override {
    double total = 0;
    entry().add_scores(weights_, {&total, 1});
    return total;
  }
  void add_features(double share, std::span<double> totals) override {
    entry().add_expected_features({&share, 1}, totals);
  }

 private:
  [[nodiscard]] PotentialView entry() const {
    std::uint32_t base = 0;
    for (size_t i = 0; i < labels.size(); ++i) base = base * cardinalities[i] + labels[i];
    return {cliques_, potential_, all_fixed_, base};
  }

  const Cliques& cliques_;
  std::uint32_t potential_;
  Weights weights_;
  Projection all_fixed_{std::array{1}, std::array{-1}};
};

class ProgramScorer final : public LabelScorer {
 public:
  ProgramScorer(std::vector<int> labels, std::vector<int> sizes, std::vector<double> reals, const Network& network,
                int clique, Weights weights)
      : LabelScorer(std::move(labels), std::move(sizes)),
        reals_(std::move(reals)),
        first_weight_(network.templates[network.real.template_of[clique]].first_weight),
        run_(network.real.programs[network.real.program_of[clique]], network.real.parameters[clique], cardinalities,
             weights.subspan(first_weight_)) {}

  double score() override { return run_.score(reals_, labels); }
  void add_features(double share, std::span<double> totals) override {
    score();
    run_.add_features(share, totals.subspan(first_weight_));
  }

 private:
  std::vector<double> reals_;
  size_t first_weight_;
  ProgramRun run_;
};

}  // namespace

std::unique_ptr<Scorer> clique_scorer(const RecalledNetwork& whole, Weights weights, const Knowledge& knowledge,
                                      int clique) {
  const Network& network = whole.network();
  const CliqueIndex& index = whole.index();
  std::vector<int> labels;
  std::vector<int> cardinalities;
  std::vector<double> reals;
  for (const int cell : index.cells_of[clique]) {
    if (index.is_real(cell)) {
      reals.push_back(knowledge.reals[cell - index.first_real]);
    } else {
      labels.push_back(std::max(0, knowledge.labels[cell]));
      cardinalities.push_back(network.cardinality[cell]);
    }
  }
  const auto [form, in_template, position] = index.entries[clique];
  if (form == CliqueIndex::Form::large) return network.large[position]->scorer(weights, labels, Reduction::sum);
  if (form == CliqueIndex::Form::real)
    return std::make_unique<ProgramScorer>(labels, cardinalities, reals, network, position, weights);
  return std::make_unique<TableScorer>(labels, cardinalities, network.templates[in_template], position, weights);
}

}  // namespace rsmap
