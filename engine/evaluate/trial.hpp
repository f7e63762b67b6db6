#pragma once

#include <deque>

#include "plan/plan.hpp"
#include "statements/statements.hpp"

namespace rsmap {

/// The LEARN and INFER statements that an EVALUATE stands for. They are put together from its own nodes, so their
/// mistakes point into the user's text, and they last as long as this does.
class TrialStatements {
 public:
  /// Shares out the options, and checks them all before any work is done.
  TrialStatements(Context& context, const Node& evaluate);

  /// On the rows in scope that meet `condition`, which may be empty. Nothing is hidden from learning.
  Node learning(const std::string& condition);
  Node inference(const std::string& condition);

  /// How many rows a calibration table has at most.
  [[nodiscard]] int bins() const { return bins_; }

 private:
  Node parse(std::string text);
  Node statement(Kind kind, const std::string& condition);
  Node hide_everything(const Catalog& catalog);
  void share_out(Node option, Node& own_options);
  void check_options(Context& context);

  const Node& evaluate_;
  std::deque<std::string> texts_;
  Node hiding_;
  Node learning_options_{Kind::option_list};
  Node inference_options_{Kind::option_list};
  int bins_ = 10;
};

}  // namespace rsmap
