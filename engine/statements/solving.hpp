#pragma once

#include <set>

#include "backends/continuous/solve_with_reals.hpp"
#include "statements/solve_options.hpp"
#include "statements/statements.hpp"
#include "unroll/unroll.hpp"

// From a plan to results, for every statement that infers.
namespace rsmap {

struct Solved {
  std::unique_ptr<Unrolled> unrolled;
  Solution solution;
  RealSolution reals;
  std::vector<double> weights;
};

/// The row that INFER returns.
struct Summary {
  Outcome outcome;
  std::optional<double> log_score;
  std::int64_t variables = 0;
  std::int64_t cliques = 0;
  double unroll_s = 0;
  double solve_s = 0;
  double write_s = 0;

  /// Takes in an outcome's status and sweeps, but not its log Z.
  void add_effort(Outcome other);
  /// Adds an independent part's log Z or, for the best world, its score.
  void add_score(double score, const Question& question);
};

/// One INFER statement under way.
class Inference {
 public:
  Inference(Context& context, const Node& statement);

  /// The plan must outlive the result.
  Solved solve(const ModelPlan& plan, const Question& asked, const CliqueObserver& on_clique = {});
  /// Writes the result tables. The labels are those of `world`, if one is given. A variable in `settled` is left alone
  /// unless it has unknown cells.
  void write(const Solved& solved, std::optional<size_t> world = std::nullopt, const std::set<int>& settled = {});
  /// Gives each warning once.
  void warn(const std::string& text);

  [[nodiscard]] const std::set<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] bool writes_beliefs() const { return writes_beliefs_; }

  Context& context;
  const Question question;
  const Options options;
  /// Empty if the option is not given.
  const std::optional<std::int64_t> warm;
  SolveOptions solving;
  Summary summary;
  /// Whether the results of rows that are gone have been deleted, which takes a scan of each result table.
  bool has_cleared_orphans = false;

 private:
  bool writes_beliefs_;
  bool writes_worlds_;
  Stopwatch watch_;
  std::set<std::string> warnings_;
};

/// Runs `work` on the threads that the options allow, and words its failures for the user.
void run_solver(const Options& options, const Unrolled& unrolled, const std::function<void()>& work);
/// Checks all the options of a LEARN statement, and gives those of its inference.
SolveOptions learning_solve_options(const Context& context, const Node& statement);
/// For each template that unrolled to nothing.
Names describe_empty_templates(const Unrolled& unrolled);

}  // namespace rsmap
