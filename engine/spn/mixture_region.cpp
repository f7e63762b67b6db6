#include "spn/mixture_region.hpp"

#include "spn/mixture.hpp"
#include "spn/settings.hpp"
#include "support/parallel.hpp"

namespace rsmap::spn {
namespace {

/// Maximising picks the best case of each sum too, so its beliefs are only a start for the search.
class MixtureRegion final : public Region {
 public:
  MixtureRegion(const Subgraph& graph, const LargeFactor& factor)
      : graph_(graph),
        factor_(factor),
        mixture_(dynamic_cast<const Mixture&>(*factor.clique)),
        variable_at_(factor.labels.size(), -1),
        odds_(graph.label_count()),
        messages_(mixture_.decompositions.size()) {
    for (int variable = 0; variable < graph.variable_count(); ++variable)
      variable_at_[factor.positions[variable]] = variable;
  }

  void load(const Tables& /*tables*/, Reduction reduction) override {
    reduction_ = reduction;
    fields_.clear();
  }

  void set_fields(std::span<const double> fields) override {
    constexpr size_t variables_per_task = 1024;
    if (std::equal(fields.begin(), fields.end(), fields_.begin(), fields_.end())) return;
    fields_.assign(fields.begin(), fields.end());
    beliefs_.assign(fields.size(), impossible);
    log_z_ = 0;
    for (int variable = 0; variable < graph_.variable_count(); ++variable)
      log_z_ += exponentiate(graph_.of(variable, fields), graph_.of(variable, odds_));
    if (log_z_ == impossible) return;

    shares_.resize(messages_.size());
    parallel_ranges(shares_.size(), variables_per_task / variable_at_.size() + 1, [&](size_t begin, size_t end) {
      for (size_t number = begin; number < end; ++number)
        shares_[number] = solve(mixture_.decompositions[number], messages_[number]);
    });
    log_z_ += softmax(shares_) - std::log(shares_.size());
    for (size_t label = 0; label < fields.size(); ++label) {
      double message = 0;
      for (size_t number = 0; number < shares_.size(); ++number)
        message = add(message, shares_[number] * messages_[number][label]);
      beliefs_[label] = fields[label] + std::log(message);
    }
  }

  double update(double /*damping*/) override { return 0; }
  void log_beliefs(std::span<double> beliefs) override { std::copy(beliefs_.begin(), beliefs_.end(), beliefs.begin()); }

  double finish(std::span<double> probabilities, Expectations* /*expectations*/) override {
    log_beliefs(probabilities);
    for (int variable = 0; variable < graph_.variable_count(); ++variable) softmax(graph_.of(variable, probabilities));
    return log_z_;
  }

  /// Picks a decomposition, and then walks down each of its pieces. The fields must be possible.
  World draw(Random& random) const {
    World world{0, std::vector<int>(graph_.variable_count())};
    Passes passes;
    std::vector<double> chances;
    for (const Piece& piece : mixture_.decompositions[random.choose(shares_, 1)]) {
      const std::vector<Unit>& units = piece.circuit->units;
      run_passes(piece, passes);
      for (std::vector<size_t> pending{units.size() - 1}; !pending.empty();) {
        const size_t index = pending.back();
        const Unit& unit = units[index];
        pending.pop_back();
        chances.clear();
        if (unit.kind == Unit::Kind::product) {
          pending.insert(pending.end(), unit.children.begin(), unit.children.end());
        } else if (unit.kind == Unit::Kind::sum) {
          for (const int child : unit.children) chances.push_back(passes.flows[child]);
          pending.push_back(unit.children[random.choose(chances, passes.flows[index])]);
        } else if (const int variable = variable_at_[piece.positions[unit.position]]; variable >= 0) {
          for (const double odds : graph_.of(variable, odds_))
            chances.push_back(odds * unit.probabilities[chances.size()]);
          world.labels[variable] = random.choose(chances, std::exp(passes.values[index]));
        }
      }
    }
    return world;
  }

 private:
  [[nodiscard]] double add(double a, double b) const { return reduction_ == Reduction::sum ? a + b : std::max(a, b); }

  /// Returns the logarithm of the decomposition's value. Its messages are its derivatives by the odds, over that value.
  double solve(const Decomposition& decomposition, std::vector<double>& messages) const {
    messages.assign(odds_.size(), 0);
    Passes passes;
    double total = 0;
    for (const Piece& piece : decomposition) {
      const Circuit& circuit = *piece.circuit;
      total += run_passes(piece, passes);
      for (size_t index = 0; index < circuit.units.size(); ++index) {
        const Unit& leaf = circuit.units[index];
        const int variable = leaf.kind == Unit::Kind::leaf ? variable_at_[piece.positions[leaf.position]] : -1;
        if (variable < 0) continue;
        const double slope = passes.flows[index] * std::exp(-passes.values[index]);
        const std::span<double> message = graph_.of(variable, messages);
        for (size_t label = 0; label < message.size(); ++label)
          message[label] = add(message[label], slope * leaf.probabilities[label]);
      }
    }
    return total;
  }

  double run_passes(const Piece& piece, Passes& passes) const {
    const double value =
        passes.up(*piece.circuit, reduction_, [&](const Unit& leaf) { return log_value(leaf, piece); });
    passes.down(*piece.circuit);
    return value;
  }

  [[nodiscard]] double log_value(const Unit& leaf, const Piece& piece) const {
    const int position = piece.positions[leaf.position];
    if (variable_at_[position] < 0) return leaf.log_probabilities[factor_.labels[position]];
    const std::span<const double> odds = graph_.of(variable_at_[position], odds_);
    double value = 0;
    for (size_t label = 0; label < odds.size(); ++label) value = add(value, odds[label] * leaf.probabilities[label]);
    return std::log(value);
  }

  const Subgraph& graph_;
  const LargeFactor& factor_;
  const Mixture& mixture_;
  /// For each position of the clique, its variable in the graph, or -1 if it is fixed.
  std::vector<int> variable_at_;
  Reduction reduction_ = Reduction::sum;
  std::vector<double> fields_;
  /// The fields' exponentials, scaled so that each variable's largest is 1.
  std::vector<double> odds_;
  /// For each decomposition: its probability given the fields, and its messages.
  std::vector<double> shares_;
  std::vector<std::vector<double>> messages_;
  std::vector<double> beliefs_;
  double log_z_ = 0;
};

std::unique_ptr<Region> make_region(const Subgraph& graph, const RegionRequest& request) {
  return std::make_unique<MixtureRegion>(graph, request.graph.large(graph.tables[0]));
}

}  // namespace

std::optional<std::vector<World>> draw_worlds(const Subgraph& graph, const Tables& tables,
                                              std::span<const double> fields, int count, Random random) {
  if (graph.factor_count() != 1 || !FactorGraph::is_large(graph.tables[0])) return std::nullopt;
  const LargeFactor& factor = tables.graph.large(graph.tables[0]);
  if (factor.clique->backend.name != backend_name) return std::nullopt;
  MixtureRegion region(graph, factor);
  region.set_fields(fields);
  const std::unique_ptr<Scorer> scorer = tables.scorer(factor, Reduction::sum);
  std::vector<World> worlds;
  while (std::ssize(worlds) < count) {
    World& world = worlds.emplace_back(region.draw(random));
    for (int variable = 0; variable < graph.variable_count(); ++variable) {
      scorer->set(factor.positions[variable], world.labels[variable]);
      world.score += graph.of(variable, fields)[world.labels[variable]];
    }
    world.score += scorer->score();
  }
  return worlds;
}

Backend backend() {
  return {.name = std::string(backend_name),
          .options = option_names(),
          .exact = true,
          .factor_by_factor = true,
          .make_region = make_region,
          .maximises_roughly = true};
}

}  // namespace rsmap::spn
