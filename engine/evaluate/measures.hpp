#pragma once

#include <map>
#include <span>

#include "evaluate/scored_cells.hpp"
#include "sql/datum.hpp"

namespace rsmap {

struct LabelOrder {
  bool operator()(const Value& left, const Value& right) const { return precedes(left, right); }
};

template <class Entry>
using ByLabel = std::map<Value, Entry, LabelOrder>;

struct LabelCounts {
  std::int64_t truly = 0;
  std::int64_t guessed = 0;
  std::int64_t both = 0;

  [[nodiscard]] double f1() const { return 2.0 * static_cast<double>(both) / static_cast<double>(truly + guessed); }
};

/// Of `count` claims, made with a mean probability of `confidence`, the share `accuracy` held.
struct CalibrationBin {
  int bin;
  std::int64_t count = 0;
  double confidence = 0;
  double accuracy = 0;
};

/// How well one variable's cells were inferred. What does not apply to its kind is empty.
struct Measures {
  double log_loss = 0;
  double calibration_error = 0;
  std::optional<double> accuracy;
  std::optional<double> brier;
  std::optional<double> macro_f1;
  std::optional<double> rmse;
  std::optional<double> mae;
  ByLabel<LabelCounts> labels;
  /// By truth and guess.
  ByLabel<ByLabel<std::int64_t>> confusion;
  std::vector<CalibrationBin> calibration;
};

/// There must be at least one cell.
Measures measure(std::span<const ScoredCell> cells, bool real, int bins);

}  // namespace rsmap
