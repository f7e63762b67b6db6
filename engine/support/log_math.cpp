#include "support/log_math.hpp"

#include <numeric>

namespace rsmap {

double exponentiate(std::span<const double> scores, std::span<double> scaled) {
  const double shift = largest(scores);
  for (size_t i = 0; i < scores.size(); ++i) {
    scaled[i] = scores[i] == impossible ? 0 : scores[i] == shift ? 1 : std::exp(scores[i] - shift);
  }
  return shift;
}

double softmax(std::span<double> scores) {
  const double shift = exponentiate(scores, scores);
  if (shift == impossible) return shift;
  const double total = std::accumulate(scores.begin(), scores.end(), 0.0);
  for (double& value : scores) value /= total;
  return shift + std::log(total);
}

double log_sum(std::span<const double> scores) {
  const double shift = largest(scores);
  if (shift == impossible) return shift;
  double total = 0;
  for (const double score : scores) total += std::exp(score - shift);
  return shift + std::log(total);
}

}  // namespace rsmap
