#include "stages/staged_inference.hpp"

#include <set>

#include "stages/assumption.hpp"
#include "stages/beam.hpp"
#include "stages/step_rows.hpp"
#include "support/log_math.hpp"

namespace rsmap {
namespace {

/// A beam search over the stages, for one value of BY.
class Search {
 public:
  Search(Inference& inference, const std::vector<ModelPlan>& stages, const Outline& outline)
      : inference_(inference), connection_(inference.context.connection()), stages_(stages), outline_(outline) {}

  void run() {
    Beam search(connection_, stages_);
    for (size_t stage = 0; stage + 1 < stages_.size(); ++stage) {
      if (search.extend(outline_.stages[stage].keep, std::bind_front(&Search::solve, this)))
        inference_.summary.add_effort({Status::converged});
    }
    const std::vector<Hypothesis>& beam = search.hypotheses;
    std::optional<Solved> best;
    size_t winner = 0;
    std::vector<double> scores(beam.size(), impossible);
    search.for_each_possible([&](size_t index, const ModelPlan& last) {
      Solved solved = solve(last, inference_.question);
      scores[index] = beam[index].score + final_score(solved);
      if (best && scores[index] <= scores[winner]) return;
      best = std::move(solved);
      winner = index;
    });
    inference_.summary.add_score(scores[winner], inference_.question);
    softmax(scores);
    if (best) keep(beam, winner, scores, *best);
  }

 private:
  [[nodiscard]] double final_score(const Solved& solved) const {
    if (inference_.question.kind == Question::Kind::best_worlds) return solved.solution.worlds[0].score;
    if (!solved.solution.outcome.log_z) fail("stages are compared by log Z, which this method does not give");
    return *solved.solution.outcome.log_z;
  }

  Solved solve(const ModelPlan& stage, const Question& question) {
    Solved solved = inference_.solve(stage, question);
    inference_.summary.add_effort(solved.solution.outcome);
    return solved;
  }

  /// An earlier stage's beliefs are the shares of the kept hypotheses that grew from the same network as the winner.
  static void weigh_labels(Solved& stage, size_t depth, const std::vector<Hypothesis>& beam,
                           std::span<const double> shares) {
    const std::vector<int>& cardinality = stage.unrolled->network.cardinality;
    Solution& solution = stage.solution;
    solution.first_label.assign(cardinality.size() + 1, 0);
    std::inclusive_scan(cardinality.begin(), cardinality.end(), solution.first_label.begin() + 1, std::plus(),
                        size_t{0});
    solution.probabilities = Buffer<double>(solution.first_label.back());
    std::fill(solution.probabilities.begin(), solution.probabilities.end(), 0);
    const auto share_of = [&](size_t index) {
      return beam[index].choices[depth].stage.get() == &stage ? shares[index] : 0;
    };
    double total = 0;
    for (size_t index = 0; index < beam.size(); ++index) total += share_of(index);
    for (size_t index = 0; index < beam.size(); ++index) {
      for (size_t variable = 0; share_of(index) > 0 && variable < cardinality.size(); ++variable) {
        const int label = solution.worlds[beam[index].choices[depth].world].labels[variable];
        solution.probabilities[solution.first_label[variable] + label] += share_of(index) / total;
      }
    }
  }

  void keep(const std::vector<Hypothesis>& beam, size_t winner, std::span<const double> shares, const Solved& last) {
    const std::vector<Hypothesis::Choice>& choices = beam[winner].choices;
    std::set<int> written;
    for (size_t depth = 0; depth < choices.size(); ++depth) {
      Solved& stage = *choices[depth].stage;
      if (inference_.question.kind == Question::Kind::marginals) weigh_labels(stage, depth, beam, shares);
      inference_.write(stage, choices[depth].world, written);
      for (const VariablePlan& variable : stages_[depth].variables) written.insert(variable.index);
      assume(connection_, stage, choices[depth].world);
      run_steps(connection_, stages_[0].name, stages_[depth + 1].inserts);
    }
    inference_.write(last, std::nullopt, written);
    for (auto choice = choices.rbegin(); choice != choices.rend(); ++choice)
      retract(connection_, *choice->stage, choice->world);
  }

  Inference& inference_;
  const Connection& connection_;
  const std::vector<ModelPlan>& stages_;
  const Outline& outline_;
};

}  // namespace

void infer_in_stages(Inference& inference, Node& statement, const Outline& outline) {
  if (const Node* count = statement.find(Kind::number))
    fail_at(count->text, "a model with stages gives marginals or MAP; its KEEP says how many worlds it tries");
  for_each_part(inference.context.catalog, statement, outline.by, [&](const std::vector<ModelPlan>& stages) {
    Search(inference, stages, outline).run();
    inference.has_cleared_orphans = true;
  });
}

}  // namespace rsmap
