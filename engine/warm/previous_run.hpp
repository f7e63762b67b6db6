#pragma once

#include "statements/solving.hpp"
#include "warm/change_log.hpp"
#include "warm/kept_network.hpp"

namespace rsmap {

/// What an INFER leaves in its session.
struct PreviousRun {
  PreviousRun(const Connection& connection, const Node& statement, const ModelPlan& plan)
      : model(connection, statement, plan) {}

  /// All that the statement asked for which has a bearing on the results.
  std::map<std::string, Value> request;
  TracedModel model;
  /// Filled while the cold run unrolls, and then handed to the network.
  Origins origins;
  std::unique_ptr<KeptNetwork> network;
  size_t first_bytes = 0;
  Outcome outcome;
  std::set<std::string> warnings;
  std::unique_ptr<ChangeLog> log;
  /// What the log had found when the next INFER began.
  std::optional<RowSets> changed;
};

/// Unrolls the changed rows, solves around them, and writes the results that differ. Returns false, with nothing
/// written and `run` no longer of use, if it takes a cold run.
bool update_results(PreviousRun& run, const RowSets& changed, Inference& inference);

}  // namespace rsmap
