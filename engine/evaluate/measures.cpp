#include "evaluate/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rsmap {
namespace {

/// Samplers and kept hypotheses give probabilities and deviations of exactly 0, and one would make the mean infinite.
constexpr double least_belief = 1e-15;

template <class Term>
double mean_of(std::span<const ScoredCell> cells, const Term& term) {
  double sum = 0;
  for (const ScoredCell& cell : cells) sum += term(cell);
  return sum / static_cast<double>(cells.size());
}

std::vector<CalibrationBin> calibrate_labels(std::span<const ScoredCell> cells, int count) {
  std::vector<CalibrationBin> bins;
  while (std::ssize(bins) < count) bins.push_back({static_cast<int>(bins.size()) + 1});
  for (const ScoredCell& cell : cells) {
    CalibrationBin& bin = bins[std::min(static_cast<int>(cell.certainty * count), count - 1)];
    ++bin.count;
    bin.confidence += cell.certainty;
    bin.accuracy += cell.guess == cell.truth ? 1 : 0;
  }
  std::erase_if(bins, [](const CalibrationBin& bin) { return bin.count == 0; });
  for (CalibrationBin& bin : bins) {
    bin.confidence /= static_cast<double>(bin.count);
    bin.accuracy /= static_cast<double>(bin.count);
  }
  return bins;
}

Measures measure_labels(std::span<const ScoredCell> cells, int bins) {
  Measures measures;
  measures.accuracy = mean_of(cells, [](const ScoredCell& cell) { return cell.guess == cell.truth ? 1 : 0; });
  measures.log_loss =
      mean_of(cells, [](const ScoredCell& cell) { return -std::log(std::max(cell.truth_p, least_belief)); });
  measures.brier = mean_of(cells, [](const ScoredCell& cell) { return cell.brier; });
  for (const ScoredCell& cell : cells) {
    ++measures.confusion[cell.truth][cell.guess];
    ++measures.labels[cell.truth].truly;
    ++measures.labels[cell.guess].guessed;
    if (cell.guess == cell.truth) ++measures.labels[cell.truth].both;
  }
  double total_f1 = 0;
  for (const auto& entry : measures.labels) total_f1 += entry.second.f1();
  measures.macro_f1 = total_f1 / static_cast<double>(measures.labels.size());
  measures.calibration = calibrate_labels(cells, bins);
  return measures;
}

double error_of(const ScoredCell& cell) {
  return std::abs(std::get<double>(cell.guess) - std::get<double>(cell.truth));
}
double deviation_of(const ScoredCell& cell) { return std::max(cell.certainty, least_belief); }

/// A belief is taken as the Gaussian with its mean and deviation. Each bin is the claim of one central interval.
Measures measure_reals(std::span<const ScoredCell> cells, int bins) {
  Measures measures;
  measures.mae = mean_of(cells, error_of);
  measures.rmse = std::sqrt(mean_of(cells, [](const ScoredCell& cell) { return std::pow(error_of(cell), 2); }));
  measures.log_loss = mean_of(cells, [](const ScoredCell& cell) {
    return std::log(deviation_of(cell)) +
           (std::pow(error_of(cell) / deviation_of(cell), 2) + std::log(2 * std::numbers::pi)) / 2;
  });
  for (int bin = 1; bin <= bins; ++bin) {
    const double confidence = (bin - 0.5) / bins;
    const double covered = mean_of(cells, [&](const ScoredCell& cell) {
      return std::erf(error_of(cell) / deviation_of(cell) / std::numbers::sqrt2) <= confidence ? 1 : 0;
    });
    measures.calibration.push_back({bin, std::ssize(cells), confidence, covered});
  }
  return measures;
}

}  // namespace

Measures measure(std::span<const ScoredCell> cells, bool real, int bins) {
  Measures measures = real ? measure_reals(cells, bins) : measure_labels(cells, bins);
  double claims = 0;
  for (const CalibrationBin& bin : measures.calibration) {
    claims += static_cast<double>(bin.count);
    measures.calibration_error += static_cast<double>(bin.count) * std::abs(bin.accuracy - bin.confidence);
  }
  measures.calibration_error /= claims;
  return measures;
}

}  // namespace rsmap
