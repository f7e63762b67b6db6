#include "functions/spatiograms/spatiogram.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "support/mistake.hpp"

namespace rsmap::spatiograms {
namespace {

/// There is no checksum, which would take longer than a comparison. Any numbers are safe to compute with.
constexpr std::string_view mark = "\x89spatio\x01";

/// The integral of the square root of the product of the two densities.
double bhattacharyya(const Gaussian& a, const Gaussian& b) {
  Covariance sum;
  for (size_t i = 0; i < sum.size(); ++i) sum[i] = a.covariance[i] + b.covariance[i];
  const Position gap{a.mean[0] - b.mean[0], a.mean[1] - b.mean[1], a.mean[2] - b.mean[2]};
  return std::sqrt(8 * std::sqrt(determinant(a.covariance) * determinant(b.covariance)) / determinant(sum)) *
         std::exp(-scaled_distance(sum, gap) / determinant(sum) / 4);
}

void check(const Gaussian& gaussian) {
  const Covariance& c = gaussian.covariance;
  // Similarities are computed in single precision.
  const double size = c[0] + c[3] + c[5];
  if (!(c[0] > 0 && c[0] * c[3] > c[1] * c[1] && determinant(c) > 1e-12 * size * size * size)) {
    fail("bin {} has a covariance that is not positive definite", gaussian.bin);
  }
  if (size > 1e11 || determinant(c) < 1e-34 ||
      !(std::hypot(gaussian.mean[0], gaussian.mean[1], gaussian.mean[2]) < 1e8)) {
    fail("bin {} is too large, too small or too far from the origin: use other units", gaussian.bin);
  }
}

void append_bin(std::span<const Gaussian> mixture, double total_weight, Blob& bytes) {
  double weight = 0;
  double with_itself = 0;
  for (const Gaussian& a : mixture) {
    weight += a.weight;
    for (const Gaussian& b : mixture) with_itself += std::sqrt(a.weight * b.weight) * bhattacharyya(a, b);
  }
  for (const Gaussian& gaussian : mixture) {
    const double squared_scale =
        weight / total_weight * gaussian.weight / with_itself * std::sqrt(8 * determinant(gaussian.covariance));
    StoredGaussian stored{gaussian.bin, static_cast<float>(gaussian.weight / total_weight),
                          static_cast<float>(std::sqrt(squared_scale))};
    std::ranges::copy(gaussian.mean, stored.mean.begin());
    std::ranges::copy(gaussian.covariance, stored.covariance.begin());
    const auto* first = reinterpret_cast<const unsigned char*>(&stored);
    bytes.insert(bytes.end(), first, first + sizeof stored);
  }
}

}  // namespace

Gaussian merged(const Gaussian& a, const Gaussian& b) {
  if (b.weight == 0) return a;
  Gaussian both{b.bin, a.weight + b.weight};
  const double share = b.weight / both.weight;
  for (size_t row = 0, i = 0; row < 3; ++row) {
    both.mean[row] = a.mean[row] + share * (b.mean[row] - a.mean[row]);
    for (size_t column = row; column < 3; ++column, ++i) {
      const double between = share * (b.mean[row] - a.mean[row]) * (b.mean[column] - a.mean[column]);
      both.covariance[i] = (1 - share) * (a.covariance[i] + between) + share * b.covariance[i];
    }
  }
  return both;
}

void widen(Gaussian& gaussian, double variance) {
  for (const size_t i : {0, 3, 5}) gaussian.covariance[i] += variance;
}

void turn(Gaussian& gaussian, double angle) {
  const double c = std::cos(angle);
  const double s = std::sin(angle);
  const auto [x, y, z] = gaussian.mean;
  const auto [xx, xy, xz, yy, yz, zz] = gaussian.covariance;
  gaussian.mean = {c * x - s * y, s * x + c * y, z};
  gaussian.covariance = {c * c * xx - 2 * c * s * xy + s * s * yy,
                         c * s * (xx - yy) + (c * c - s * s) * xy,
                         c * xz - s * yz,
                         s * s * xx + 2 * c * s * xy + c * c * yy,
                         s * xz + c * yz,
                         zz};
}

Blob pack(std::vector<Gaussian> gaussians) {
  std::ranges::sort(gaussians, {}, [](const Gaussian& one) { return std::pair(one.bin, one.mean); });
  double total_weight = 0;
  for (const Gaussian& gaussian : gaussians) {
    check(gaussian);
    total_weight += gaussian.weight;
  }
  Blob bytes(mark.begin(), mark.end());
  for (auto first = gaussians.begin(); first != gaussians.end();) {
    const auto end = std::ranges::upper_bound(gaussians, first->bin, {}, &Gaussian::bin);
    append_bin({first, end}, total_weight, bytes);
    first = end;
  }
  return bytes;
}

Spatiogram::Spatiogram(std::string_view bytes) : bytes_(bytes.substr(std::min(mark.size(), bytes.size()))) {
  if (!bytes.starts_with(mark) || bytes_.empty() || bytes_.size() % sizeof(StoredGaussian) != 0) {
    fail("an argument is not a spatiogram");
  }
}

std::vector<Gaussian> Spatiogram::gaussians() const {
  std::vector<Gaussian> all(size());
  for (size_t i = 0; i < all.size(); ++i) {
    const StoredGaussian stored = (*this)[i];
    if (!(stored.weight >= 0 && stored.weight <= 1)) fail("a spatiogram is damaged");
    all[i] = {stored.bin, stored.weight};
    std::ranges::copy(stored.mean, all[i].mean.begin());
    std::ranges::copy(stored.covariance, all[i].covariance.begin());
    check(all[i]);
  }
  return all;
}

}  // namespace rsmap::spatiograms
