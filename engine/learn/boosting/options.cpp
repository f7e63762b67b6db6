#include "learn/boosting/options.hpp"

#include "parse/options.hpp"
#include "support/mistake.hpp"

namespace rsmap {

Names boosting_option_names() { return {"depth", "learning_rate", "bins", "penalty"}; }

std::optional<BoostingOptions> read_boosting_options(const Options& options, bool boosts) {
  const std::map<std::string, Value> given = options.values();
  for (const std::string& name : boosts ? Names{"features", "prior_mean"} : boosting_option_names()) {
    if (given.contains(name)) fail("the option {} {} method = 'boosting'", name, boosts ? "does not go with" : "needs");
  }
  if (!boosts) return std::nullopt;
  BoostingOptions boosting;
  boosting.depth = static_cast<int>(options.integer("depth", 1, 12).value_or(boosting.depth));
  boosting.learning_rate = options.number("learning_rate", 1e-4, 1).value_or(boosting.learning_rate);
  boosting.bins = static_cast<int>(options.integer("bins", 2, 255).value_or(boosting.bins));
  boosting.penalty = options.number("penalty", 0, 1e6).value_or(boosting.penalty);
  return boosting;
}

}  // namespace rsmap
