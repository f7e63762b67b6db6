#pragma once

#include "statements/solving.hpp"

namespace rsmap {

/// One world for each stage so far.
struct Hypothesis {
  struct Choice {
    std::shared_ptr<Solved> stage;
    size_t world;

    [[nodiscard]] const World& labelled() const { return stage->solution.worlds[world]; }
  };

  double score = 0;
  std::vector<Choice> choices;
};

/// The best hypotheses after some of a model's stages. It starts before the first, with the empty one.
class Beam {
 public:
  using SolveStage = std::function<Solved(const ModelPlan&, const Question&)>;

  /// The arguments must outlive it.
  Beam(const Connection& connection, const std::vector<ModelPlan>& stages) : connection_(connection), stages_(stages) {}

  /// Calls visit(index, the next stage) for each hypothesis, while its labels and the steps' rows are in the database.
  /// A ContradictionError passes over that hypothesis, unless all of them meet one.
  void for_each_possible(const std::function<void(size_t, const ModelPlan&)>& visit) const;
  /// Goes through the next stage. Returns whether any world was discarded.
  bool extend(int keep, const SolveStage& solve);

  /// Best first.
  std::vector<Hypothesis> hypotheses{{}};

 private:
  const Connection& connection_;
  const std::vector<ModelPlan>& stages_;
};

/// Plans the stages for each value of the BY column, or once if there is none. Before that, it takes away the rows
/// that the steps of an earlier INFER left in scope.
void for_each_part(const Catalog& catalog, Node& statement, const std::string& by,
                   const std::function<void(std::vector<ModelPlan>)>& visit);

}  // namespace rsmap
