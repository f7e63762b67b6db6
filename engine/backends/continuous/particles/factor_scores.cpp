#include "backends/continuous/particles/factor_scores.hpp"

namespace rsmap::continuous {

void FactorScores::fill(int real, const Batch& batch, double* values) const {
  const int node = setting_.layout.node_of_real[real];
  const std::span<const double> column = clouds_[node].values.column(setting_.layout.axis_of_real[real]);
  if (node == batch.node) {
    std::copy_n(&column[batch.first], batch.scores.size(), values);
  } else {
    std::fill_n(values, batch.scores.size(), column[batch.chosen[node]]);
  }
}

void FactorScores::add_member(int member, const Batch& batch) {
  const Group& group = setting_.group;
  const int count = static_cast<int>(batch.scores.size());
  lanes_.begin(group.kernel(member), count);
  std::fill_n(lanes_.cliques(), count, group.cliques[member]);
  int index = 0;
  for (const int real : group.reals_of[member]) fill(real, batch, lanes_.unknown(index++));
  index = 0;
  for (const int discrete : group.discretes_of[member]) {
    const int node = setting_.layout.node_of_discrete[discrete];
    int* const labels = lanes_.labels(index++);
    if (node == batch.node) {
      std::iota(labels, labels + count, batch.first);
    } else {
      std::fill_n(labels, count, node == Layout::none ? setting_.labels[discrete] : batch.chosen[node]);
    }
  }
  lanes_.run(group.kernel(member).score);
  add_scaled(batch.scores, {lanes_.output(0), batch.scores.size()}, 1);
}

void FactorScores::add_part(const GaussianPart& part, const Batch& batch) {
  const size_t count = batch.scores.size();
  const int size = part.origin.rows();
  displacements_.resize(size * count);
  for (double& score : batch.scores) score += part.message.value;
  for (int i = 0; i < size; ++i) {
    double* const own = &displacements_[i * count];
    fill(part.border[i], batch, own);
    for (size_t lane = 0; lane < count; ++lane) own[lane] -= part.origin(i);
    add_scaled(batch.scores, {own, count}, part.message.slope(i));
    for (int j = 0; j <= i; ++j) {
      const double bend = part.message.precision(i, j) * (i == j ? 0.5 : 1);
      const double* const other = &displacements_[j * count];
      for (size_t lane = 0; lane < count; ++lane) batch.scores[lane] -= bend * own[lane] * other[lane];
    }
  }
}

void FactorScores::add(const Layout::Factor& factor, int node, std::span<const int> chosen, std::span<double> scores) {
  constexpr size_t most_lanes = 256;
  for (size_t done = 0; done < scores.size(); done += most_lanes) {
    const Batch batch{node, static_cast<int>(done), chosen,
                      scores.subspan(done, std::min(most_lanes, scores.size() - done))};
    for (const int member : factor.members) add_member(member, batch);
    for (const int part : factor.gaussian_parts) add_part(setting_.parts[part], batch);
  }
}

}  // namespace rsmap::continuous
