#include "backends/continuous/hybrid/site.hpp"

namespace rsmap::continuous {

std::optional<std::vector<Site>> find_sites(const Task& task) {
  constexpr double most_cases = 1024;
  constexpr size_t most_reals = 32;
  constexpr size_t most_reals_by_merging = 12;
  const Group& group = task.clique.group;
  std::vector<bool> is_free(group.discretes.size());
  for (const int discrete : task.free) is_free[discrete] = true;
  std::vector<Site> sites;
  std::map<std::vector<int>, size_t> latest;
  for (int member = 0; member < group.member_count(); ++member) {
    std::vector<int> discretes;
    for (const int discrete : group.discretes_of[member]) {
      if (is_free[discrete]) discretes.push_back(discrete);
    }
    if (discretes.empty()) continue;
    std::sort(discretes.begin(), discretes.end());
    discretes.erase(std::unique(discretes.begin(), discretes.end()), discretes.end());
    const std::span<const int> reals = group.reals_of[member];
    if (combination_count(group, discretes) > most_cases || reals.size() > most_reals) return std::nullopt;
    size_t& index = latest.try_emplace(discretes, sites.size()).first->second;
    const auto is_new = [&](int real) {
      return std::count(sites[index].reals.begin(), sites[index].reals.end(), real) == 0;
    };
    if (index < sites.size()) {
      const size_t added = std::count_if(reals.begin(), reals.end(), is_new);
      if (added > 0 && sites[index].reals.size() + added > most_reals_by_merging) index = sites.size();
    }
    if (index == sites.size()) sites.emplace_back(group, discretes);
    sites[index].members.push_back(member);
    for (const int real : reals) {
      if (is_new(real)) sites[index].reals.push_back(real);
    }
  }
  return sites;
}

void Site::expand(Terms& terms, const Point& point, std::vector<int>& labels) {
  const auto take = [&](size_t entry) {
    table.write_labels(entry, labels);
    terms.set_labels(labels, members);
  };
  cases_.resize(table.scores.size());
  for (size_t entry = 0; entry < cases_.size(); ++entry) {
    take(entry);
    cases_[entry] = terms.expand_locally(point, members, reals);
    const double value = table.scores[entry] = cases_[entry].value;
    if (!std::isfinite(value) && value != impossible) refuse_score(terms.group, members[0], value);
  }
  take(held);
  stand_in_ = cases_[held];
}

void Site::hold_likeliest(Terms& terms, std::vector<int>& labels) {
  held = std::max_element(probabilities.begin(), probabilities.end()) - probabilities.begin();
  table.write_labels(held, labels);
  terms.set_labels(labels, members);
}

void Site::fall_asleep() {
  const double own = table.scores[held];
  for (double& score : table.scores) score -= own;
  asleep = true;
}

double Site::doubt() const {
  double total = 0;
  for (size_t entry = 0; entry < probabilities.size(); ++entry) total += entry == held ? 0 : probabilities[entry];
  return total;
}

void Site::add_excess(std::span<double> gradient, Precision& precision) const {
  const Quadratic excess = Quadratic(stand_in_).add(cases_[held], -1);
  for (int j = 0; j < std::ssize(reals); ++j) {
    gradient[reals[j]] += excess.slope(j);
    for (int i = j; i < std::ssize(reals); ++i) {
      if (excess.precision(i, j) != 0) precision.entries[precision.slot(reals[i], reals[j])] += excess.precision(i, j);
    }
  }
}

bool Site::holds_a_constant() const {
  const Quadratic& own = cases_[held];
  for (int i = 0; i < own.slope.rows(); ++i) {
    if (own.slope(i) != 0 || dot(own.precision.column(i), own.precision.column(i)) != 0) return false;
  }
  return true;
}

Quadratic Site::standardised(const Quadratic& quadratic) const {
  Quadratic result = quadratic.moved_to(mean_);
  const Matrix upper = root_.lower.transposed();
  result.slope = upper * result.slope;
  result.precision = upper * result.precision * root_.lower;
  return result;
}

void Site::weigh(std::span<const double> means, const Matrix& covariance, Reduction reduction) {
  constexpr double adrift = 1e-10;
  mean_ = Matrix(covariance.rows(), 1);
  for (int i = 0; i < mean_.rows(); ++i) mean_(i) = means[reals[i]];
  root_ = covariance_root(covariance);
  outcomes_.resize(cases_.size());
  for (size_t entry = 0; entry < cases_.size(); ++entry) {
    double& score = table.scores[entry];
    score = impossible;
    if (cases_[entry].value == impossible) continue;
    const Quadratic change = standardised(Quadratic(cases_[entry]).add(stand_in_, -1));
    const Matrix precision = Matrix::identity(mean_.rows()) + change.precision;
    const std::optional<SquareRoot> root = square_root(precision, adrift);
    if (!root) {
      score = undefined;
      const Spectrum spectrum = spectrum_of(precision);
      const auto weakest = std::min_element(spectrum.values.begin(), spectrum.values.end()) - spectrum.values.begin();
      adrift_real = reals[largest_in_size((root_.lower * spectrum.vectors).column(static_cast<int>(weakest)))];
      continue;
    }
    Gaussian& outcome = outcomes_[entry];
    outcome.covariance = root->inverse();
    outcome.mean = outcome.covariance * change.slope;
    score = change.value +
            (dot(outcome.mean, change.slope) - (reduction == Reduction::sum ? root->log_determinant : 0)) / 2;
  }
}

Site::Gaussian Site::mixture() const {
  const int size = mean_.rows();
  Gaussian result{Matrix(size, 1), Matrix(size, size)};
  for (size_t entry = 0; entry < cases_.size(); ++entry) {
    if (probabilities[entry] > 0) result.mean.add(outcomes_[entry].mean, probabilities[entry]);
  }
  for (size_t entry = 0; entry < cases_.size(); ++entry) {
    if (probabilities[entry] == 0) continue;
    const Matrix gap = outcomes_[entry].mean - result.mean;
    result.covariance.add(outcomes_[entry].covariance + gap * gap.transposed(), probabilities[entry]);
  }
  return result;
}

Quadratic Site::matching_stand_in() const {
  const auto likeliest = std::max_element(probabilities.begin(), probabilities.end());
  if (*likeliest > 1 - 1e-12) return cases_[likeliest - probabilities.begin()];
  const Gaussian target = mixture();
  const Quadratic own = standardised(stand_in_);
  const Matrix others = Matrix::identity(mean_.rows()) - own.precision;
  // A mixture can be wider than the others allow. Its mean is still matched, but no precision is ever taken away, so
  // that all sites can move at once and leave a proper Gaussian.
  const Matrix precision = positive_part(covariance_root(target.covariance).inverse() - others);
  const Matrix inverse_upper = root_.inverse_lower.transposed();
  Quadratic result;
  result.slope = inverse_upper * ((others + precision) * target.mean + own.slope);
  result.precision = inverse_upper * precision * root_.inverse_lower;
  return result.moved_to(mean_ * -1);
}

double Site::match(double step) {
  Quadratic change = matching_stand_in().add(stand_in_, -1);
  change.value = 0;
  stand_in_.add(change, step);
  const Quadratic felt = standardised(change);
  double distance = 0;
  for (int i = 0; i < mean_.rows(); ++i)
    distance = std::max({distance, std::abs(felt.slope(i)), std::abs(felt.precision(i, i))});
  return distance;
}

void Site::widen(std::span<double> variances) const {
  const Matrix covariance = root_.lower * mixture().covariance * root_.lower.transposed();
  for (int i = 0; i < covariance.rows(); ++i) variances[reals[i]] = std::max(variances[reals[i]], covariance(i, i));
}

void Site::add_features(Terms& terms, Point& point, std::vector<int>& labels, std::span<double> totals) const {
  if (asleep) return terms.add_features(point, members, 1, totals);
  const int size = mean_.rows();
  Matrix origin(size, 1);
  for (int i = 0; i < size; ++i) origin(i) = point[reals[i]];
  const auto move_to = [&](const Matrix& values) {
    for (int i = 0; i < size; ++i) point[reals[i]] = values(i);
  };
  for (size_t entry = 0; entry < cases_.size(); ++entry) {
    if (probabilities[entry] == 0) continue;
    table.write_labels(entry, labels);
    terms.set_labels(labels, members);
    // Two points on each axis average any cubic exactly.
    const Matrix axes = root_.lower * covariance_root(outcomes_[entry].covariance).lower;
    const int count = std::max(2 * size, 1);
    for (int index = 0; index < count; ++index) {
      Matrix values = origin + mean_ + root_.lower * outcomes_[entry].mean;
      if (size > 0) add_scaled(values.column(0), axes.column(index / 2), (index % 2 == 0 ? 1 : -1) * std::sqrt(size));
      move_to(values);
      terms.add_features(point, members, probabilities[entry] / count, totals);
    }
  }
  move_to(origin);
  table.write_labels(held, labels);
  terms.set_labels(labels, members);
}

}  // namespace rsmap::continuous
