#include "learn/tempering.hpp"

#include <cmath>

#include "backends/registry.hpp"
#include "learn/blocks.hpp"
#include "solve/solve.hpp"

namespace rsmap {
namespace {

/// Bounded, so that a few hopeless cells do not drown the others.
double loss_of(double belief) {
  constexpr double least_belief = 0.01;
  return -std::log((belief + least_belief) / (1 + least_belief));
}

}  // namespace

Tempering::Tempering(const Network& network, const Evidence& evidence, SolveOptions options)
    : network_(network),
      evidence_(evidence),
      blocks_(find_blocks(network, {}, evidence, Criterion::likelihood)),
      options_(std::move(options)) {
  options_.method = Method::bp;
}

bool Tempering::suits(const Network& network) {
  const auto samples = [](const Cliques& cliques) {
    return !cliques.backend.name.empty() && find_backend(cliques.backend.name)->samples;
  };
  return network.real.size() == 0 && std::none_of(network.templates.begin(), network.templates.end(), samples) &&
         std::all_of(network.large.begin(), network.large.end(),
                     [](const auto& large) { return large->backend.name == "fft"; });
}

Tempering::Verdict Tempering::judge(Weights weights) const {
  const Solution solution = solve(network_, weights, {evidence_, blocks_, true}, {}, options_);
  Verdict verdict;
  for (size_t variable = 0; variable < evidence_.size(); ++variable) {
    if (evidence_[variable] == unknown) continue;
    const std::span beliefs(&solution.probabilities[solution.first_label[variable]], network_.cardinality[variable]);
    double mean = 0;
    double square = 0;
    for (const double belief : beliefs) {
      const double loss = loss_of(belief);
      mean += belief * loss;
      square += belief * loss * loss;
    }
    verdict.loss += loss_of(beliefs[evidence_[variable]]);
    verdict.expected += mean;
    verdict.variance += std::max(0.0, square - mean * mean);
    ++verdict.cells;
  }
  return verdict;
}

bool Tempering::is_overconfident(Weights weights) const {
  constexpr double tolerated_for_a_cell = 0.05;
  constexpr double tolerated_deviations = 3;
  const Verdict verdict = judge(weights);
  return verdict.loss - verdict.expected >
         tolerated_for_a_cell * verdict.cells + tolerated_deviations * std::sqrt(verdict.variance);
}

/// The loss has cliffs where a label floods the graph, so a search by its slope would be lost.
std::vector<double> Tempering::best_between(Weights linked, Weights alone) const {
  constexpr int trials = 14;
  constexpr double ratio = 0.8;
  std::vector<double> best;
  std::vector<double> weights(linked.size());
  double least_loss = HUGE_VAL;
  for (int trial = 0; trial <= trials; ++trial) {
    const double share = trial == trials ? 0 : std::pow(ratio, trial);
    for (size_t i = 0; i < weights.size(); ++i) weights[i] = std::lerp(alone[i], linked[i], share);
    const double loss = judge(weights).loss;
    if (loss >= least_loss) continue;
    least_loss = loss;
    best = weights;
  }
  return best;
}

}  // namespace rsmap
