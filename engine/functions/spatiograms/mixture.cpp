#include <algorithm>
#include <cmath>
#include <utility>

#include "functions/spatiograms/spatiogram.hpp"
#include "network/vector_exp.hpp"

namespace rsmap::spatiograms {
namespace {

/// About two points for each of a Gaussian's ten numbers.
constexpr size_t least_points = 20;
constexpr int most_steps = 30;

/// One standard deviation along the longest axis, by the power method from the widest coordinate.
Position longest_axis(const Covariance& c) {
  Position axis{0.1, 0.13, 0.17};
  axis[c[0] >= std::max(c[3], c[5]) ? 0 : c[3] >= c[5] ? 1 : 2] = 1;
  double variance = 0;
  for (int step = 0; step < 30; ++step) {
    const auto [x, y, z] = axis;
    axis = {c[0] * x + c[1] * y + c[2] * z, c[1] * x + c[3] * y + c[4] * z, c[2] * x + c[4] * y + c[5] * z};
    variance = std::hypot(axis[0], axis[1], axis[2]);
    for (double& part : axis) part /= variance;
  }
  for (double& part : axis) part *= std::sqrt(variance);
  return axis;
}

/// Halves the Gaussian with the most scatter, as if its points were cut across their longest axis.
void split_widest(std::vector<Gaussian>& mixture) {
  Gaussian& widest = *std::ranges::max_element(mixture, {}, [](const Gaussian& one) {
    return one.weight * (one.covariance[0] + one.covariance[3] + one.covariance[5]);
  });
  constexpr double apart = 0.8;
  const Position axis = longest_axis(widest.covariance);
  widest.weight /= 2;
  for (size_t row = 0, i = 0; row < 3; ++row) {
    for (size_t column = row; column < 3; ++column) widest.covariance[i++] -= apart * apart * axis[row] * axis[column];
  }
  Gaussian other = widest;
  for (size_t i = 0; i < 3; ++i) {
    widest.mean[i] -= apart * axis[i];
    other.mean[i] += apart * axis[i];
  }
  mixture.push_back(other);
}

/// One step of EM. Returns the mean log-likelihood before it, less a constant.
double improve(std::vector<Gaussian>& mixture, const std::vector<Gaussian>& points, double least_variance) {
  std::vector<double> determinants;
  std::vector<double> log_peaks;
  for (const Gaussian& gaussian : mixture) {
    determinants.push_back(determinant(gaussian.covariance));
    log_peaks.push_back(std::log(gaussian.weight / std::sqrt(determinants.back())));
  }
  std::vector<Gaussian> next(mixture.size());
  std::vector<double> shares(mixture.size());
  double log_likelihood = 0;
  double total_weight = 0;
  for (Gaussian point : points) {
    for (size_t k = 0; k < mixture.size(); ++k) {
      const Position& mean = mixture[k].mean;
      const Position gap{point.mean[0] - mean[0], point.mean[1] - mean[1], point.mean[2] - mean[2]};
      shares[k] = log_peaks[k] - scaled_distance(mixture[k].covariance, gap) / determinants[k] / 2;
    }
    const double weight = point.weight;
    log_likelihood += weight * vector_softmax(shares);
    total_weight += weight;
    for (size_t k = 0; k < mixture.size(); ++k) {
      point.weight = weight * shares[k];
      next[k] = merged(next[k], point);
    }
  }
  std::erase_if(next, [&](const Gaussian& gaussian) { return gaussian.weight < 1e-6 * total_weight; });
  for (Gaussian& gaussian : next) widen(gaussian, least_variance);
  mixture = std::move(next);
  return log_likelihood / total_weight;
}

}  // namespace

std::vector<Gaussian> fit_mixture(const std::vector<Gaussian>& points, int count, double least_variance) {
  std::vector<Gaussian> mixture(1);
  for (const Gaussian& point : points) mixture[0] = merged(mixture[0], point);
  widen(mixture[0], least_variance);
  for (size_t size = 2; size <= std::min<size_t>(count, points.size() / least_points); ++size) {
    split_widest(mixture);
    double before = improve(mixture, points, least_variance);
    for (int step = 1; step < most_steps; ++step) {
      const double now = improve(mixture, points, least_variance);
      if (now - std::exchange(before, now) < 1e-3) break;
    }
  }
  return mixture;
}

}  // namespace rsmap::spatiograms
