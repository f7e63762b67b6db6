#include "learn/boosting/virtual_evidence.hpp"

#include <cmath>
#include <map>

#include "learn/coordinates.hpp"

namespace rsmap::boosting {
namespace {

/// Adds a template with a weight for each label of each unknown cell.
Network with_probes(Network network, const Evidence& evidence) {
  Cliques probes{.name = "entropy", .weight_rows = 1, .first_weight = network.weight_count};
  std::map<int, std::uint32_t> pattern_of;
  for (int variable = 0; variable < std::ssize(evidence); ++variable) {
    if (evidence[variable] != unknown) continue;
    const int labels = network.cardinality[variable];
    if (pattern_of.try_emplace(labels, probes.patterns.size()).second) {
      Pattern& pattern = probes.patterns.emplace_back(Pattern{static_cast<std::uint32_t>(labels), labels});
      pattern.cases = pattern.rows = std::vector<int>(labels);
      std::iota(pattern.cases.begin(), pattern.cases.end(), 0);
    }
    probes.variables.add({&variable, 1});
    probes.potential_of.push_back(probes.potentials.size());
    probes.potentials.push_back({pattern_of[labels], static_cast<std::uint32_t>(probes.feature_lists.size())});
    probes.feature_lists.close();
    for (int label = 0; label < labels; ++label) {
      probes.feature_lists.push({static_cast<std::uint32_t>(probes.features.size()), 1});
      probes.feature_lists.close();
      probes.features.emplace_back();
    }
  }
  probes.exists.assign(probes.feature_lists.size(), true);
  network.weight_count += probes.features.size();
  network.templates.push_back(std::move(probes));
  return network;
}

/// The next round goes on from these messages, so they need not settle to the last digit.
SolveOptions loosened(const LearnOptions& options) {
  SolveOptions solving = options.solving;
  if (options.entropy == 0) solving.tolerance = std::max(solving.tolerance, 1e-2);
  return solving;
}

}  // namespace

std::vector<int> find_informed_variables(const Network& network, const Evidence& evidence,
                                         const LearnOptions& options) {
  return options.entropy > 0 ? std::vector<int>(evidence.size())
                             : find_blocks(network, {}, evidence, Criterion::likelihood);
}

VirtualEvidence::VirtualEvidence(Network network, const Evidence& evidence, std::span<const int> blocks,
                                 const LearnOptions& options)
    : entropy_(options.entropy),
      solving_(loosened(options)),
      first_probe_(network.weight_count),
      network_(entropy_ > 0 ? with_probes(std::move(network), evidence) : std::move(network)),
      with_labels_(network_, {evidence, blocks, false}, solving_),
      without_labels_(network_, {evidence, blocks, true}, solving_) {}

void VirtualEvidence::update(Weights weights) {
  if (entropy_ > 0) {
    probed_weights_.assign(network_.weight_count, 0);
    std::copy(weights.begin(), weights.end(), probed_weights_.begin());
    weights = probed_weights_;
  }
  believed.assign(weights.size(), 0);
  observed.assign(weights.size(), 0);
  objective = -with_labels_.evaluate(weights, 1, observed).value;
  objective += without_labels_.evaluate(weights, 1, believed).value;
  pulls.resize(first_probe_);
  for_each_coordinate(first_probe_, [&](size_t weight) { pulls[weight] = observed[weight] - believed[weight]; });
  if (entropy_ > 0) add_entropy();
}

/// The gradient of the cells' entropies is minus the covariance of the features with the logarithms of the beliefs,
/// which is how far the expected features move when a little of those logarithms is added to the scores.
void VirtualEvidence::add_entropy() {
  constexpr double nudge = 0.02;
  for (size_t probe = first_probe_; probe < observed.size(); ++probe) {
    const double log_belief = std::log(std::max(observed[probe], 1e-12));
    objective -= entropy_ * observed[probe] * log_belief;
    probed_weights_[probe] = nudge * log_belief;
  }
  std::vector<double> nudged(observed.size());
  with_labels_.evaluate(probed_weights_, 1, nudged);
  for (size_t weight = 0; weight < first_probe_; ++weight)
    pulls[weight] += entropy_ * (nudged[weight] - observed[weight]) / nudge;
}

}  // namespace rsmap::boosting
