#include "backends/continuous/solve_with_reals.hpp"

#include "backends/continuous/answers.hpp"
#include "solve/component_solver.hpp"
#include "support/parallel.hpp"

namespace rsmap {
namespace continuous {
namespace {

std::shared_ptr<RealClique> make_clique(const std::shared_ptr<const RealModel>& model, std::span<const int> cliques) {
  const double share = static_cast<double>(cliques.size()) / static_cast<double>(model->network.real.size());
  return std::make_shared<RealClique>(model, cliques, share);
}

class Inference {
 public:
  Inference(const Network& network, Weights weights, const Evidence& evidence, const RealEvidence& real_evidence,
            const SolveOptions& options)
      : network_(network),
        weights_(weights),
        evidence_(evidence),
        options_(options),
        model_(std::make_shared<RealModel>(network, real_evidence, options)),
        groups_(connected_cliques(*model_)),
        clique_of_(groups_.size()) {
    check_all_are_used(*model_);
    for (size_t group = 0; group < groups_.size(); ++group) {
      if (!has_free_labels(groups_[group])) continue;
      clique_of_[group] = make_clique(model_, groups_[group]);

      coupled_.push_back(clique_of_[group]);
    }
  }

  Solution run(const Question& question, RealSolution& reals) {
    const bool maximises = question.kind == Question::Kind::best_worlds;
    prepare_cliques(maximises ? Reduction::max : Reduction::sum);
    if (maximises && options_.method >= Method::gibbs) sketch_large_groups();
    Solution solution = solve(network_, weights_, conditioning(), question, options_);
    if (!maximises) find_missing_shares(solution);
    start_answers(solution.worlds.size(), reals);
    add_answers(question, solution, reals);
    if (question.kind == Question::Kind::marginals) return solution;
    sort_worlds(question, solution.worlds, reals.worlds);
    if (maximises) reals.mean = reals.worlds[0];
    return solution;
  }

 private:
  [[nodiscard]] Conditioning conditioning() const { return {.evidence = evidence_, .more = coupled_}; }

  [[nodiscard]] bool has_free_labels(std::span<const int> cliques) const {
    return std::any_of(cliques.begin(), cliques.end(), [&](int clique) {
      const std::span<const int> discretes = network_.real.discretes[clique];
      return std::any_of(discretes.begin(), discretes.end(),
                         [&](int variable) { return evidence_[variable] == unknown; });
    });
  }

  [[nodiscard]] size_t grain() const { return groups_.size() / 64 + 1; }

  void prepare_cliques(Reduction reduction) const {
    parallel_ranges(groups_.size(), grain(), [&](size_t begin, size_t end) {
      for (const std::shared_ptr<RealClique>& clique : std::span(clique_of_).subspan(begin, end - begin)) {
        if (clique) clique->prepare_inference(weights_, labels_in(clique->group, evidence_), reduction);
      }
    });
  }

  /// A search that goes without messages would ask for true scores by the million, so sketches are made first.
  void sketch_large_groups() const {
    const auto is_small = [](const std::shared_ptr<RealClique>& clique) {
      return !clique || clique->enumerates(clique->free_discretes);
    };
    if (std::all_of(clique_of_.begin(), clique_of_.end(), is_small)) return;
    SolveOptions by_propagation = options_;
    by_propagation.method = Method::bp;
    solve(network_, weights_, conditioning(), {Question::Kind::best_worlds}, by_propagation);
  }

  /// A solver that takes a group as a table keeps its joint belief to itself, unless asked as learning would ask.
  void find_missing_shares(const Solution& solution) const {
    std::vector<bool> wanted(evidence_.size());
    for (const std::shared_ptr<RealClique>& clique : clique_of_) {
      if (!clique || clique->group.size() == 0 || clique->record->moments || !clique->record->shares.empty()) continue;
      const std::vector<int>& free = clique->free_discretes;
      const int variable = clique->variables[free[0]];
      wanted[variable] = wanted[variable] || free.size() > 1;
      std::vector<int> labels = labels_in(clique->group, evidence_);
      for (int label = 0; label < network_.cardinality[variable] && free.size() == 1; ++label) {
        labels[free[0]] = label;
        clique->record->shares[labels] = solution.probabilities[solution.first_label[variable] + label];
      }
    }
    if (std::find(wanted.begin(), wanted.end(), true) == wanted.end()) return;
    const FactorGraph graph(network_, conditioning());
    const Tables tables(graph, weights_);
    std::vector<double> unused(network_.weight_count);
    Expectations expectations(tables, unused);
    for (const Component& component : graph.components) {
      const auto variables = std::span(graph.network_variable).subspan(component.first, component.size());
      if (std::none_of(variables.begin(), variables.end(), [&](int variable) { return wanted[variable]; })) continue;
      std::vector<double> probabilities(graph.first_label[component.end] - graph.first_label[component.first]);
      ComponentSolver(graph, component, options_).marginals(tables, probabilities, &expectations);
    }
  }

  void start_answers(size_t world_count, RealSolution& reals) const {
    const RealEvidence& known = model_->evidence;
    const double bytes = static_cast<double>(world_count) * static_cast<double>(known.size()) * sizeof(double);
    if (bytes > options_.memory_bytes)
      fail("{} worlds of {} REAL variables do not fit in the memory budget", world_count, known.size());
    reals = {known, known, std::vector(world_count, known)};
    for (double& sd : reals.sd) sd = std::isnan(sd) ? sd : 0;
  }

  void add_answers(const Question& question, Solution& solution, RealSolution& reals) const {
    const size_t grain = this->grain();
    std::vector<Answers> parts(groups_.size() / grain + 1, Answers(weights_, evidence_, question, solution, reals));
    std::vector<std::exception_ptr> failures(parts.size());
    parallel_ranges(groups_.size(), grain, [&](size_t begin, size_t end) {
      try {
        for (size_t group = begin; group < end; ++group) {
          options_.control.proceed(
              [&] { return fmt::format("REAL variables, group {} of {}", group + 1, groups_.size()); });
          if (clique_of_[group]) {
            parts[begin / grain].add_coupled(*clique_of_[group]);
          } else {
            parts[begin / grain].add_alone(Group(*model_, {groups_[group].begin(), groups_[group].end()}));
          }
        }
      } catch (const RealFailure&) {
        failures[begin / grain] = std::current_exception();  // the first in order is reported, whatever the threads
      }
    });
    for (size_t part = 0; part < parts.size(); ++part) {
      if (failures[part]) std::rethrow_exception(failures[part]);
      solution.outcome.include(parts[part].outcome);
      for (size_t world = 0; world < solution.worlds.size(); ++world)
        solution.worlds[world].score += parts[part].scores[world];
    }
  }

  /// Worlds that were found through a sketch may turn out to be impossible, or to rank otherwise.
  static void sort_worlds(const Question& question, std::vector<World>& worlds, std::vector<Point>& points) {
    std::vector<size_t> order(worlds.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](size_t world) { return worlds[world].score == impossible; });
    if (order.empty()) fail("found no labels under which the REAL variables are possible, though there may be some");
    if (question.kind == Question::Kind::best_worlds)
      std::stable_sort(order.begin(), order.end(),
                       [&](size_t a, size_t b) { return worlds[a].score > worlds[b].score; });
    std::vector<World> sorted_worlds;
    std::vector<Point> sorted_points;
    for (const size_t world : order) {
      sorted_worlds.push_back(std::move(worlds[world]));
      sorted_points.push_back(std::move(points[world]));
    }
    worlds = std::move(sorted_worlds);
    points = std::move(sorted_points);
  }

  const Network& network_;
  Weights weights_;
  const Evidence& evidence_;
  const SolveOptions& options_;
  std::shared_ptr<const RealModel> model_;
  Lists<int> groups_;
  /// Null for a group whose labels are all known.
  std::vector<std::shared_ptr<RealClique>> clique_of_;
  LargeCliques coupled_;
};

}  // namespace
}  // namespace continuous

Solution solve_with_reals(const Network& network, Weights weights, const Evidence& evidence,
                          const RealEvidence& real_evidence, const Question& question, const SolveOptions& options,
                          RealSolution& reals) {
  return continuous::Inference(network, weights, evidence, real_evidence, options).run(question, reals);
}

LargeCliques group_real_cliques(const Network& network, const RealEvidence& real_evidence,
                                const SolveOptions& options) {
  const auto model = std::make_shared<const continuous::RealModel>(network, real_evidence, options);
  check_all_are_used(*model);
  const Lists<int> groups = connected_cliques(*model);
  LargeCliques cliques;
  for (size_t group = 0; group < groups.size(); ++group) {
    const std::shared_ptr<continuous::RealClique> clique = continuous::make_clique(model, groups[group]);
    clique->prefer_a_table();
    cliques.push_back(clique);
  }
  return cliques;
}

}  // namespace rsmap
