#include "learn/real_probe.hpp"

#include "backends/continuous/draws.hpp"
#include "backends/continuous/terms.hpp"

namespace rsmap {
namespace {

/// What the probes have shown of one feature.
struct Bends {
  double total_size = 0;
  double count = 0;
  bool up = false;
  bool down = false;

  void add(double left, double middle, double right) {
    const double bend = left + right - 2 * middle;
    const double rounding = 1e-9 * (std::abs(left) + std::abs(middle) + std::abs(right));
    up = up || bend > rounding;
    down = down || bend < -rounding;
    if (middle == 0 || !std::isfinite(middle)) return;
    total_size += std::abs(middle);
    ++count;
  }
  [[nodiscard]] double weight() const {
    return up == down ? 0 : (up ? -0.5 : 0.5) * (count > 0 ? count / total_size : 1);
  }
};

}  // namespace

std::vector<double> FeatureReader::read(const std::function<void(std::span<double>)>& add_features) {
  totals_.resize(cliques_.weights_from(cliques_.features.size()));
  add_features(totals_);
  std::vector<double> values(cliques_.features.size());
  for (size_t feature = 0; feature < values.size(); ++feature) {
    cliques_.for_each_weight(feature, [&](size_t /*row*/, size_t index) {
      values[feature] += totals_[index];
      totals_[index] = 0;
    });
  }
  return values;
}

RealProbe::RealProbe(const Network& network, const Evidence& evidence, const RealEvidence& real_evidence)
    : network_(network),
      evidence_(evidence),
      real_evidence_(real_evidence),
      all_unknown_(network, RealEvidence(real_evidence.size(), NAN), {}),
      no_weights_(network.real.size() > 0 ? network.weight_count : 0) {
  double count = 0;
  for (const double value : real_evidence) {
    if (!std::isnan(value)) mean_ += (value - mean_) / ++count;
  }
}

RealProbe::Sample RealProbe::sample(size_t in_template) const {
  constexpr size_t enough = 256;
  const RealNetwork& real = network_.real;
  std::vector<int> all;
  std::vector<int> known;
  for (int clique = 0; clique < static_cast<int>(real.size()); ++clique) {
    if (static_cast<size_t>(real.template_of[clique]) != in_template) continue;
    const std::span<const int> reals = real.reals[clique];
    all.push_back(clique);
    if (std::none_of(reals.begin(), reals.end(), [&](int variable) { return std::isnan(real_evidence_[variable]); }))
      known.push_back(clique);
  }
  const std::vector<int>& pool = known.empty() ? all : known;
  const size_t count = std::min(enough, pool.size());
  Sample sample{.stands_for = static_cast<double>(all.size()) / static_cast<double>(std::max<size_t>(count, 1))};
  for (size_t taken = 0; taken < count; ++taken) sample.cliques.push_back(pool[taken * pool.size() / count]);
  return sample;
}

std::vector<double> RealProbe::usual_values(int clique) const {
  std::vector<double> values;
  for (const int real : continuous::Group(all_unknown_, {clique}).reals) {
    const double given = std::isnan(real_evidence_[real]) ? network_.real.start[real] : real_evidence_[real];
    values.push_back(std::isnan(given) ? mean_ : given);
  }
  return values;
}

std::vector<double> RealProbe::features(int clique, std::span<const double> values, int trial,
                                        FeatureReader& reader) const {
  const continuous::Group group(all_unknown_, {clique});
  continuous::Terms terms(group, no_weights_);
  std::vector<int> labels;
  for (const int variable : group.discretes) labels.push_back(some_label(network_, evidence_, variable, trial));
  terms.set_labels(labels);
  return reader.read([&](std::span<double> totals) {
    terms.add_features({values.begin(), values.end()}, terms.all_members, 1, totals);
  });
}

void RealProbe::guess_weights(std::span<double> weights) const {
  constexpr int least_probes = 64;
  continuous::Draws draws(1);
  for (size_t index = 0; index < network_.templates.size(); ++index) {
    const Cliques& cliques = network_.templates[index];
    const std::vector<int> sampled = cliques.learned() ? sample(index).cliques : std::vector<int>();
    if (sampled.empty()) continue;
    FeatureReader reader(cliques);
    std::vector<Bends> bends(cliques.features.size());
    for (int trial = 0; trial < std::max<int>(least_probes, std::ssize(sampled)); ++trial) {
      const int clique = sampled[trial % sampled.size()];
      const std::vector<double> usual = usual_values(clique);
      const std::vector<double> noise = draws.normals(usual.size());
      const auto features_at = [&](double distance) {
        std::vector<double> values = usual;
        for (size_t i = 0; i < values.size(); ++i) values[i] += distance * (1 + std::abs(usual[i])) * noise[i];
        return features(clique, values, static_cast<int>(trial / sampled.size()), reader);
      };
      const std::array around{features_at(-2), features_at(0), features_at(2)};
      for (size_t feature = 0; feature < bends.size(); ++feature)
        bends[feature].add(around[0][feature], around[1][feature], around[2][feature]);
    }
    for (size_t feature = 0; feature < bends.size(); ++feature) {
      cliques.for_each_weight(feature, [&](size_t /*row*/, size_t weight) {
        if (weights[weight] == 0) weights[weight] = bends[feature].weight();
      });
    }
  }
}

}  // namespace rsmap
