#pragma once

#include "learn/boosting/options.hpp"
#include "learn/learn.hpp"
#include "statements/solve_options.hpp"

namespace rsmap {

/// The options of a LEARN statement, checked.
struct LearnRequest {
  LearnRequest(const Node& statement, const Control& control);

  Options options;
  LearnOptions learning;
  /// Empty for the other methods.
  std::optional<BoostingOptions> boosting;
  bool keeps_only_seen = false;
  bool is_warm = false;
};

std::string describe(Criterion criterion);

}  // namespace rsmap
