#include "backends/fft/fft_region.hpp"

#include "backends/fft/sum_solver.hpp"
#include "network/sum_clique.hpp"
#include "support/log_math.hpp"
#include "support/odometer.hpp"

namespace rsmap {
namespace {

/// One SumClique. Its own arrays cover every label of the clique, fixed variables too, with the always-taken step last.
class FftRegion final : public Region {
 public:
  FftRegion(const Subgraph& graph, const LargeFactor& factor, const SumClique& clique, const RegionRequest& request)
      : graph_(graph), factor_(factor), clique_(clique), control_(request.options.control) {
    for (const int variable : clique.variables)
      first_label_.push_back(first_label_.back() + request.graph.network.cardinality[variable]);
    first_inner_ = first_label_[clique.outer_cardinalities.size()];
  }

  void load(const Tables& tables, Reduction reduction) override {
    reduction_ = reduction;
    scores_.assign(std::accumulate(clique_.outer_cardinalities.begin(), clique_.outer_cardinalities.end(),
                                   clique_.range, std::multiplies()),
                   0);
    view().add_scores(tables.weights(), scores_);
    fields_.clear();
  }

  void set_fields(std::span<const double> given) override {
    std::vector<double> fields(first_label_.back() + 1, impossible);
    for (size_t position = 0; position < factor_.labels.size(); ++position)
      fields[first_label_[position] + factor_.labels[position]] = 0;
    fields.back() = 0;
    // Fields are shifted to a top of 0, so that a change of scale alone is not solved for again.
    shift_ = 0;
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      const std::span<const double> field = graph_.of(variable, given);
      const double top = largest(field);
      shift_ += top;
      for (size_t label = 0; top != impossible && label < field.size(); ++label)
        fields[first_label_[factor_.positions[variable]] + label] = field[label] - top;
    }
    const auto same = [](double a, double b) { return a == b || std::abs(a - b) < 1e-11; };
    if (std::equal(fields.begin(), fields.end(), fields_.begin(), fields_.end(), same)) return;
    fields_ = std::move(fields);
    solve();
  }

  double update(double /*damping*/) override { return 0; }

  void log_beliefs(std::span<double> beliefs) override {
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      const std::span<double> own = graph_.of(variable, beliefs);
      for (size_t label = 0; label < own.size(); ++label)
        own[label] = shift_ == impossible ? impossible : beliefs_[first_label_[factor_.positions[variable]] + label];
    }
  }

  double finish(std::span<double> probabilities, Expectations* expectations) override {
    log_beliefs(probabilities);
    for (int variable = 0; variable < graph_.variable_count(); ++variable) softmax(graph_.of(variable, probabilities));
    std::vector<double> joint = joint_;
    const double log_z = softmax(joint);
    if (expectations) view().add_expected_features(joint, expectations->totals());
    return log_z + shift_;
  }

 private:
  [[nodiscard]] PotentialView view() const { return {*clique_.cliques, clique_.potential, whole_, 0}; }
  [[nodiscard]] double add(double a, double b) const {
    return reduction_ == Reduction::sum ? log_add(a, b) : std::max(a, b);
  }

  /// Calls visit(combination, the sum of its fields, its labels) for each combination of the outer labels.
  template <class Visit>
  void for_each_combination(const Visit& visit) const {
    std::vector<int> labels(clique_.outer_cardinalities.size());
    size_t combination = 0;
    do {
      double field = 0;
      for (size_t position = 0; position < labels.size(); ++position)
        field += fields_[first_label_[position] + labels[position]];
      visit(combination++, field, labels);
    } while (next_combination(labels, clique_.outer_cardinalities));
  }

  void solve() {
    const size_t range = clique_.range;
    const size_t trees = clique_.steps.size();
    joint_ = scores_;
    beliefs_.assign(fields_.size(), impossible);
    std::vector<double> merged(trees * range, impossible);
    for_each_combination([&](size_t combination, double field, std::span<const int> /*labels*/) {
      for (size_t sum = 0; sum < range; ++sum) {
        double& target = merged[combination % trees * range + sum];
        target = add(target, joint_[combination * range + sum] += field);
      }
    });
    std::vector<std::vector<double>> sums;
    std::vector<bool> conceivable(fields_.size());
    for (size_t tree = 0; tree < trees; ++tree) {
      const fft::SumProblem problem{clique_.steps[tree], std::span(fields_).subspan(first_inner_),
                                    std::span(merged).subspan(tree * range, range), control_};
      fft::SumSolution solution = fft::solve_sum(problem, reduction_);
      for (size_t label = 0; label < solution.beliefs.size(); ++label)
        beliefs_[first_inner_ + label] = add(beliefs_[first_inner_ + label], solution.beliefs[label]);
      sums.push_back(std::move(solution.sums));
      if (solution.is_complete) continue;
      mark_conceivable_steps(problem, conceivable);
      mark_conceivable_outer_labels(problem, tree, conceivable);
    }
    for_each_combination([&](size_t combination, double /*field*/, std::span<const int> labels) {
      double total = impossible;
      for (size_t sum = 0; sum < range; ++sum)
        total = add(total, joint_[combination * range + sum] += sums[combination % trees][sum]);
      for (size_t position = 0; position < labels.size(); ++position) {
        double& belief = beliefs_[first_label_[position] + labels[position]];
        belief = add(belief, total);
      }
    });
    // What was dropped as negligible must not pass for impossible.
    constexpr double far_below = -60;
    const double top = largest(beliefs_);
    for (size_t label = 0; label < beliefs_.size(); ++label) {
      if (beliefs_[label] == impossible && conceivable[label]) beliefs_[label] = top + far_below + fields_[label];
    }
  }

  /// The least and the most that the variable can add.
  static std::pair<int, int> reach_of(const fft::SumProblem& problem, size_t variable) {
    std::pair reach{INT32_MAX, 0};
    for (size_t label = problem.steps.offset(variable); label < problem.steps.offset(variable + 1); ++label) {
      const int step = problem.steps.items()[label];
      if (problem.fields[label] != impossible) reach = {std::min(reach.first, step), std::max(reach.second, step)};
    }
    return reach;
  }

  static std::pair<int, int> reach_of_all(const fft::SumProblem& problem) {
    std::pair total{0, 0};
    for (size_t variable = 0; variable < problem.steps.size(); ++variable) {
      const auto [least, most] = reach_of(problem, variable);
      total = {total.first + least, total.second + most};
    }
    return total;
  }

  /// A label is conceivable if the other variables' reach includes a sum that is allowed with it.
  void mark_conceivable_steps(const fft::SumProblem& problem, std::vector<bool>& conceivable) const {
    std::vector<int> allowed_before{0};
    for (const double score : problem.scores)
      allowed_before.push_back(allowed_before.back() + (score == impossible ? 0 : 1));
    const auto [lowest, highest] = reach_of_all(problem);
    for (size_t variable = 0; variable < problem.steps.size(); ++variable) {
      const auto [least, most] = reach_of(problem, variable);
      for (size_t label = problem.steps.offset(variable); label < problem.steps.offset(variable + 1); ++label) {
        const int step = problem.steps.items()[label];
        if (problem.fields[label] == impossible) continue;
        if (allowed_before[highest - most + step + 1] > allowed_before[lowest - least + step])
          conceivable[first_inner_ + label] = true;
      }
    }
  }

  void mark_conceivable_outer_labels(const fft::SumProblem& problem, size_t tree,
                                     std::vector<bool>& conceivable) const {
    const std::pair<int, int> reach = reach_of_all(problem);
    for_each_combination([&](size_t combination, double /*field*/, std::span<const int> labels) {
      if (combination % clique_.steps.size() != tree) return;
      if (largest(std::span(joint_).subspan(combination * clique_.range + reach.first,
                                            reach.second - reach.first + 1)) == impossible)
        return;
      for (size_t position = 0; position < labels.size(); ++position)
        conceivable[first_label_[position] + labels[position]] = true;
    });
  }

  const Subgraph& graph_;
  const LargeFactor& factor_;
  const SumClique& clique_;
  const Control& control_;
  const Projection whole_;
  std::vector<size_t> first_label_{0};
  size_t first_inner_;
  Reduction reduction_ = Reduction::sum;
  /// Over the outer labels and the sum.
  std::vector<double> scores_;
  std::vector<double> joint_;
  std::vector<double> fields_;
  double shift_ = 0;
  std::vector<double> beliefs_;
};

std::unique_ptr<Region> make_region(const Subgraph& graph, const RegionRequest& request) {
  const LargeFactor* factor = FactorGraph::is_large(graph.tables[0]) ? &request.graph.large(graph.tables[0]) : nullptr;
  const auto* clique = factor ? dynamic_cast<const SumClique*>(factor->clique) : nullptr;
  if (!clique) fail("fft cannot take template {}: it has no count or sum over variables", *request.use.template_name);
  return std::make_unique<FftRegion>(graph, *factor, *clique, request);
}

}  // namespace

Backend fft_backend() { return {.name = "fft", .exact = true, .factor_by_factor = true, .make_region = make_region}; }

}  // namespace rsmap
