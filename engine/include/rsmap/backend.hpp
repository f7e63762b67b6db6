#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

// A backend of the application's own. Scores are natural logarithms, and minus infinity is impossible.
namespace rsmap {

/// A connected group of a template's cliques, with the known cells filled in. Variables and labels count from 0.
struct RegionProblem {
  struct Factor {
    std::vector<int> variables;
    /// For each combination of their labels; the last variable changes fastest.
    std::vector<double> scores;
  };

  std::vector<Factor> factors;
  /// For each variable, a score for each of its labels, from the rest of the network.
  std::vector<std::vector<double>> fields;
  /// For MAP and TOP: a label's belief is then the score of the best world that has it, instead of a sum over worlds.
  bool maximises = false;
  /// For LEARN, which needs `log_z` and `factor_probabilities`.
  bool learns = false;
  /// Those that USING gave, keyed in lower case.
  std::map<std::string, double> options;
  std::uint64_t seed = 0;
};

struct RegionAnswer {
  /// Shaped like the fields, and including them. Each variable's may be off by a constant.
  std::vector<std::vector<double>> log_beliefs;
  /// Fields included. Without it, INFER's log_z is NULL.
  std::optional<double> log_z;
  /// Shaped like the factors' scores.
  std::vector<std::vector<double>> factor_probabilities;
};

/// What `USING name (option = number, ...)` then selects.
struct CustomBackend {
  std::string name;
  std::vector<std::string> options;
  /// Belief propagation calls it whenever a region's fields have changed, for several regions at once on several
  /// threads. It must not use the Database. What it throws fails the statement.
  std::function<RegionAnswer(const RegionProblem&)> solve;
};

}  // namespace rsmap
