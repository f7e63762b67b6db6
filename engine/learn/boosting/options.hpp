#pragma once

#include <optional>

#include "support/text.hpp"

namespace rsmap {

class Options;

struct BoostingOptions {
  /// The most conditions in an induced feature.
  int depth = 4;
  double learning_rate = 0.2;
  /// The most parts that a number's range is cut into.
  int bins = 255;
  /// Multiplies the gain that a condition must bring.
  double penalty = 1;
};

Names boosting_option_names();
/// Empty unless the method is boosting. Refuses the options of a LEARN statement that would have no effect either way.
std::optional<BoostingOptions> read_boosting_options(const Options& options, bool boosts);

}  // namespace rsmap
