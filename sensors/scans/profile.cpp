#include "scans/profile.hpp"

#include <algorithm>
#include <opencv2/core/matx.hpp>

namespace rsmap::sensors {
namespace {

/// What one more piece must explain, in variances.
constexpr double piece_cost = 20;
/// What it must explain besides, to slant away from its surface. Otherwise a ramp would stand in for a step.
constexpr double slant_cost = 25;
constexpr size_t least_bins = 4;

/// Weighted sums for regressing y on x: of 1, x, y, xx, xy and yy.
using Sums = cv::Vec6d;

Sums sums_of(double weight, double x, double y) { return Sums(1, x, y, x * x, x * y, y * y) * weight; }

double error_of_mean(const Sums& sums) { return sums[0] > 1e-9 ? sums[5] - sums[2] * sums[2] / sums[0] : 0; }

double error_of_line(const Sums& sums) {
  if (sums[0] <= 1e-9) return 0;
  const double xx = sums[3] - sums[1] * sums[1] / sums[0];
  const double xy = sums[4] - sums[1] * sums[2] / sums[0];
  return error_of_mean(sums) - xy * xy / std::max(xx, 1.0);
}

/// Of one echo about its bin's mean. It starts from 2 cm, for where bins have one echo each.
double echo_variance(std::span<const ProfileBin> bins) {
  double freedom = 4;
  double squares = freedom * 0.02 * 0.02;
  for (const ProfileBin& bin : bins) {
    if (bin.echoes == 0) continue;
    squares += bin.offset_m2 - bin.offset_m * bin.offset_m / bin.echoes;
    freedom += bin.echoes - 1;
  }
  return squares / freedom;
}

}  // namespace

std::vector<size_t> divide_profile(std::span<const ProfileBin> bins) {
  const double variance = echo_variance(bins);
  // More echoes do not average away the errors of poses, nor a wall's own roughness.
  const double lasting_variance = 0.1 * variance + 0.004 * 0.004;
  std::vector<Sums> offsets(1);
  std::vector<Sums> shares(1);
  for (const ProfileBin& bin : bins) {
    const auto station = static_cast<double>(offsets.size());
    const double mean_m = bin.offset_m / std::max(1, bin.echoes);
    // A bin with a jamb in it has echoes at all depths, and belongs to neither side.
    const double excess = std::max(0.0, bin.offset_m2 / std::max(1, bin.echoes) - mean_m * mean_m - 1.5 * variance);
    const double weight = bin.echoes / (variance + bin.echoes * (lasting_variance + excess));
    offsets.push_back(offsets.back() + sums_of(weight, station, mean_m));
    const int looks = bin.looks.count();
    shares.push_back(shares.back() + sums_of(looks / (0.25 + looks * 0.015), station, bin.looks.through_share()));
  }

  std::vector<double> cost(bins.size() + 1, HUGE_VAL);
  std::vector<size_t> start(bins.size() + 1, 0);
  cost[0] = 0;
  for (size_t end = least_bins; end <= bins.size(); ++end) {
    for (size_t first = 0; first + least_bins <= end; ++first) {
      const Sums piece = offsets[end] - offsets[first];
      const double total = cost[first] + piece_cost +
                           std::min(error_of_mean(piece), error_of_line(piece) + slant_cost) +
                           error_of_mean(shares[end] - shares[first]);
      if (total >= cost[end]) continue;
      cost[end] = total;
      start[end] = first;
    }
  }
  std::vector<size_t> ends;
  for (size_t end = bins.size(); end > 0; end = start[end]) ends.push_back(end);
  std::ranges::reverse(ends);
  return ends;
}

}  // namespace rsmap::sensors
