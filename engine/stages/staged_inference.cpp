#include "stages/staged_inference.hpp"

#include <set>

#include "parse/parser.hpp"
#include "plan/model_planner.hpp"
#include "sql/quote.hpp"
#include "stages/assumption.hpp"
#include "stages/step_rows.hpp"
#include "support/log_math.hpp"

namespace rsmap {
namespace {

/// One world for each stage so far.
struct Hypothesis {
  struct Choice {
    std::shared_ptr<Solved> stage;
    size_t world;
  };

  double score = 0;
  std::vector<Choice> choices;
};

/// A beam search over the stages, for one value of BY.
class Search {
 public:
  Search(Inference& inference, const std::vector<ModelPlan>& stages, const Outline& outline)
      : inference_(inference), connection_(inference.context.connection()), stages_(stages), outline_(outline) {}

  void run() {
    std::vector<Hypothesis> beam{{}};
    for (size_t stage = 0; stage + 1 < stages_.size(); ++stage) beam = extend(beam, outline_.stages[stage].keep);

    std::optional<Solved> best;
    size_t winner = 0;
    std::vector<double> scores(beam.size(), impossible);
    for_each_possible(beam, inference_.question, [&](size_t index, Solved solved) {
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

  /// Calls visit(index, the next stage solved) for each hypothesis that meets no contradiction there.
  template <class Visit>
  void for_each_possible(const std::vector<Hypothesis>& beam, const Question& question, const Visit& visit) {
    std::exception_ptr first_contradiction;
    bool any = false;
    for (size_t index = 0; index < beam.size(); ++index) {
      const Savepoint trial(connection_);
      const std::vector<Hypothesis::Choice>& choices = beam[index].choices;
      for (size_t stage = 0; stage < choices.size(); ++stage) {
        assume(connection_, *choices[stage].stage, choices[stage].world);
        try_steps(connection_, stages_[stage + 1].inserts);
      }
      try {
        Solved solved = inference_.solve(stages_[choices.size()], question);
        inference_.summary.add_effort(solved.solution.outcome);
        visit(index, std::move(solved));
        any = true;
      } catch (const ContradictionError&) {
        if (!first_contradiction) first_contradiction = std::current_exception();
      }
    }
    if (!any) std::rethrow_exception(first_contradiction);
  }

  std::vector<Hypothesis> extend(const std::vector<Hypothesis>& beam, int keep) {
    std::vector<Hypothesis> longer;
    // One world more than is kept shows whether any is discarded.
    for_each_possible(beam, {Question::Kind::best_worlds, keep + 1}, [&](size_t index, Solved solved) {
      const auto stage = std::make_shared<Solved>(std::move(solved));
      for (size_t world = 0; world < stage->solution.worlds.size(); ++world) {
        Hypothesis& next = longer.emplace_back(beam[index]);
        next.score += stage->solution.worlds[world].score;
        next.choices.push_back({stage, world});
      }
    });
    std::stable_sort(longer.begin(), longer.end(),
                     [](const Hypothesis& a, const Hypothesis& b) { return a.score > b.score; });
    if (std::ssize(longer) > keep) {
      longer.resize(keep);
      inference_.summary.add_effort({Status::converged});
    }
    return longer;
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
    for (auto choice = choices.rbegin(); choice != choices.rend(); ++choice) retract(connection_, *choice->stage);
  }

  Inference& inference_;
  const Connection& connection_;
  const std::vector<ModelPlan>& stages_;
  const Outline& outline_;
};

/// A condition for each value of the BY column in the first stage's rows.
Names split_by(const Connection& connection, const std::vector<ModelPlan>& stages, const std::string& by) {
  Names selects;
  for (const ModelPlan& stage : stages) {
    for (const VariablePlan& variable : stage.variables) {
      if (variable.table.find(by) < 0) {
        fail("model {} keeps worlds BY {}, so {} needs that column{}", stage.name, by, variable.table.name,
             did_you_mean_if_close(by, variable.table.column_names()));
      }
      if (&stage == stages.data())
        selects.push_back(fmt::format("SELECT DISTINCT {} {}", quote_name(by), variable.rows_in_scope()));
    }
  }
  Names conditions;
  if (selects.empty()) return conditions;
  for (const auto& row : connection.prepare(join(selects, " UNION ") + " ORDER BY 1").rows())
    conditions.push_back(quote_name(by) + " IS " + literal(row[0]));
  return conditions;
}

}  // namespace

void infer_in_stages(Inference& inference, Node& statement, const Outline& outline) {
  if (const Node* count = statement.find(Kind::number))
    fail_at(count->text, "a model with stages gives marginals or MAP; its KEEP says how many worlds it tries");
  const Catalog& catalog = inference.context.catalog;
  const std::vector<ModelPlan> stages = plan_stages(catalog, statement);
  remove_step_rows(catalog.connection(), stages);
  if (outline.by.empty()) return Search(inference, stages, outline).run();
  for (const std::string& condition : split_by(catalog.connection(), stages, outline.by)) {
    const Node narrower = parse_expression(condition);
    const std::vector<ModelPlan> own = plan_stages(catalog, statement, &narrower);
    Search(inference, own, outline).run();
  }
}

}  // namespace rsmap
