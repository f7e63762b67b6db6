#include "functions/hierarchical/gaussian_model.hpp"

#include <numbers>
#include <utility>

namespace rsmap {
namespace {

/// Less its constant. A variance of 0 allows only a gap of 0.
double log_kernel(double gap, double variance) { return gap == 0 ? 0 : -gap * gap / (2 * variance); }

double log_normal(double gap, double variance) {
  return log_kernel(gap, variance) - std::log(2 * std::numbers::pi * variance) / 2;
}

/// All of a few values, or evenly spaced quantiles of many.
std::vector<double> quantiles(std::vector<double> values) {
  constexpr size_t most = 64;
  std::sort(values.begin(), values.end());
  const size_t count = std::min(values.size(), most);
  std::vector<double> chosen(count);
  for (size_t index = 0; index < count; ++index) chosen[index] = values[(2 * index + 1) * values.size() / (2 * count)];
  return chosen;
}

}  // namespace

HierarchicalGaussian::HierarchicalGaussian(const ModelText& text)
    : HierarchicalGaussian(text.number("mean", impossible), std::pow(text.number("map_sd", 0), 2),
                           std::pow(text.number("group_sd", 0), 2), std::pow(text.number("sd", 1e-150), 2)) {
  const NumberByName means = text.numbers("seen_mean", impossible);
  for (const auto& [group, count] : text.numbers("seen_count", 0)) {
    if (!means.contains(group)) text.refuse("each seen_count needs a seen_mean");
    seen_[group] = {count, means.at(group)};
  }
  sum_up();
}

std::string HierarchicalGaussian::json() const {
  Names members{json_member("mean", mean_), json_member("map_sd", std::sqrt(map_variance_)),
                json_member("group_sd", std::sqrt(group_variance_)), json_member("sd", std::sqrt(noise_variance_))};
  NumberByName counts;
  NumberByName means;
  for (const auto& [group, moments] : seen_) {
    counts[group] = moments.count;
    means[group] = moments.mean;
  }
  if (!seen_.empty())
    members.insert(members.end(), {json_member("seen_count", counts), json_member("seen_mean", means)});
  return "{" + join(members) + "}";
}

HierarchicalGaussian::Normal HierarchicalGaussian::update(const Normal& prior, const Measurements& measurements) {
  const double variance = prior.variance / (1 + prior.variance * measurements.precision);
  return {prior.mean + variance * (measurements.weighted_sum - measurements.precision * prior.mean), variance};
}

HierarchicalGaussian::Measurements HierarchicalGaussian::of_map(const SampleMoments& group) const {
  const double precision = group.count / (group.count * group_variance_ + noise_variance_);
  return {precision, precision * (group.mean - mean_)};
}

void HierarchicalGaussian::sum_up() {
  of_all_groups_ = {};
  for (const auto& entry : seen_) {
    const Measurements group = of_map(entry.second);
    of_all_groups_.precision += group.precision;
    of_all_groups_.weighted_sum += group.weighted_sum;
  }
}

SampleMoments HierarchicalGaussian::seen_in(const std::string& group) const {
  const auto found = seen_.find(group);
  return found == seen_.end() ? SampleMoments() : found->second;
}

HierarchicalGaussian::Normal HierarchicalGaussian::centre(const SampleMoments& seen, const SampleMoments& own) const {
  const Measurements this_group = of_map(seen);
  Normal offset = update({0, map_variance_}, {of_all_groups_.precision - this_group.precision,
                                              of_all_groups_.weighted_sum - this_group.weighted_sum});
  offset.variance += group_variance_;
  offset = update(offset, {own.count / noise_variance_, own.count * (own.mean - mean_) / noise_variance_});
  return {mean_ + offset.mean, offset.variance};
}

double HierarchicalGaussian::loglik(const Row& row) const {
  constexpr double rounding = 1e-6;
  const SampleMoments seen = seen_in(row.group);
  const double count = row.membership.count(log_normal(row.value - centre(seen, seen).mean, noise_variance_));
  SampleMoments others;
  if (const double left = seen.count - count; left > rounding * count)
    others = {left, seen.mean + (seen.mean - row.value) * count / left};
  const Normal expected = centre(seen, others);
  return log_normal(row.value - expected.mean, expected.variance + noise_variance_);
}

/// Among rows of several kinds the posterior has a mode at each cluster, and a climb from the mean would find the
/// nearest. So the values themselves are tried, as the map's centre and as each group's.
NumberByName HierarchicalGaussian::likeliest_centres(const Groups& groups) const {
  const auto fit = [&](const std::vector<const Row*>& rows, double at) {
    double score = 0;
    for (const Row* row : rows) score += row->membership.score(log_normal(row->value - at, noise_variance_));
    return score;
  };
  using Scored = std::pair<double, double>;
  std::map<std::string, std::vector<Scored>> own_centres;
  std::vector<double> all;
  for (const auto& [group, rows] : groups) {
    std::vector<double> values;
    for (const Row* row : rows) values.push_back(row->value);
    all.insert(all.end(), values.begin(), values.end());
    for (const double at : quantiles(values)) own_centres[group].emplace_back(fit(rows, at), at);
  }
  std::vector<double> map_centres = quantiles(all);
  map_centres.push_back(mean_);

  NumberByName best;
  double best_score = impossible;
  for (const double map_centre : map_centres) {
    NumberByName centres;
    double score = log_kernel(map_centre - mean_, map_variance_);
    for (const auto& [group, rows] : groups) {
      Scored chosen{fit(rows, map_centre), map_centre};
      for (const auto& [own_fit, at] : own_centres[group])
        chosen = std::max(chosen, {own_fit + log_kernel(at - map_centre, group_variance_), at});
      score += chosen.first;
      centres[group] = chosen.second;
    }
    if (score < best_score) continue;
    best_score = score;
    best = std::move(centres);
  }
  return best;
}

void HierarchicalGaussian::adapt(std::span<const Row> rows) {
  constexpr int most_rounds = 500;
  const double settled = 1e-10 * std::sqrt(noise_variance_);
  Groups groups;
  for (const Row& row : rows) groups[row.group].push_back(&row);
  NumberByName centres = likeliest_centres(groups);
  double moved = HUGE_VAL;
  for (int round = 0; round < most_rounds && moved > settled; ++round) {
    seen_.clear();
    for (const auto& [group, members] : groups) {
      const double at = centres[group];
      SampleMoments& seen = seen_[group];
      for (const Row* row : members)
        seen = merge(seen, {row->membership.count(log_normal(row->value - at, noise_variance_)), row->value});
    }
    sum_up();
    moved = 0;
    for (const auto& [group, seen] : seen_) {
      const double at = centre(seen, seen).mean;
      moved = std::max(moved, std::abs(at - std::exchange(centres[group], at)));
    }
  }
}

}  // namespace rsmap
