#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "functions/aggregate.hpp"
#include "functions/spatiograms/spatiogram.hpp"
#include "functions/spatiograms/sql_functions.hpp"
#include "support/mistake.hpp"

namespace rsmap::spatiograms {
namespace {

constexpr int most_gaussians = 16;

std::optional<Blob> packed(std::vector<Gaussian> gaussians) {
  return gaussians.empty() ? std::nullopt : std::optional(pack(std::move(gaussians)));
}

std::int32_t whole_argument(sqlite3_value* value, std::string_view role) {
  const double number = finite_argument(value, role);
  if (std::abs(number) > INT32_MAX || number != std::floor(number)) fail("{} must be a whole number of 32 bits", role);
  return static_cast<std::int32_t>(number);
}

/// From the arguments bin, x, y, z and perhaps weight. It has no weight if any argument is NULL.
Gaussian point_of(Arguments row) {
  if (std::ranges::any_of(row, is_null)) return {};
  Gaussian point{whole_argument(row[0], "a bin"), row.size() > 4 ? finite_argument(row[4], "a weight") : 1};
  if (point.weight < 0) fail("a weight must not be negative");
  for (size_t axis = 0; axis < 3; ++axis) point.mean[axis] = finite_argument(row[axis + 1], "a coordinate");
  return point;
}

class FromPoints {
 public:
  static constexpr const char* name = "spatiogram";

  void add(Arguments row) {
    const Gaussian point = point_of(row);
    if (point.weight == 0) return;
    if (row.size() > 5) count_ = whole_argument(row[5], "the number of Gaussians");
    if (count_ < 1 || count_ > most_gaussians) fail("the number of Gaussians must be from 1 to {}", most_gaussians);
    std::vector<Gaussian>& points = bins_[point.bin];
    if (count_ > 1 || points.empty()) {
      points.push_back(point);
    } else {
      points[0] = merged(points[0], point);
    }
    whole_ = merged(whole_, point);
  }

  [[nodiscard]] std::optional<Blob> result() const {
    // A bin's points may lie in a plane, or be one point, so each Gaussian is widened by 1% of the whole's radius.
    const double spread = whole_.covariance[0] + whole_.covariance[3] + whole_.covariance[5];
    std::vector<Gaussian> gaussians;
    for (const auto& [bin, points] : bins_) {
      const std::vector<Gaussian> mixture = fit_mixture(points, count_, 1e-4 * (spread > 0 ? spread : 1));
      gaussians.insert(gaussians.end(), mixture.begin(), mixture.end());
    }
    return packed(std::move(gaussians));
  }

 private:
  int count_ = 1;
  std::map<std::int32_t, std::vector<Gaussian>> bins_;
  Gaussian whole_;
};

class FromGaussians {
 public:
  static constexpr const char* name = "spatiogram_of";

  void add(Arguments row) {
    Gaussian gaussian = point_of(row);
    if (gaussian.weight == 0) return;
    for (size_t i = 0; i < 6; ++i) gaussian.covariance[i] = finite_argument(row[5 + i], "a covariance");
    gaussians_.push_back(gaussian);
  }
  [[nodiscard]] std::optional<Blob> result() const { return packed(gaussians_); }

 private:
  std::vector<Gaussian> gaussians_;
};

class Fusion {
 public:
  static constexpr const char* name = "spatiogram_fuse";

  void add(Arguments row) {
    if (std::ranges::any_of(row, is_null)) return;
    const double weight = row.size() > 1 ? finite_argument(row[1], "a weight") : 1;
    if (weight < 0) fail("a weight must not be negative");
    for (Gaussian gaussian : Spatiogram(bytes_of(row[0])).gaussians()) {
      gaussian.weight *= weight;
      if (gaussian.weight > 0) gaussians_.push_back(gaussian);
    }
  }
  [[nodiscard]] std::optional<Blob> result() const { return packed(gaussians_); }

 private:
  std::vector<Gaussian> gaussians_;
};

}  // namespace

void register_aggregates(const Connection& connection) {
  for (const int count : {4, 5, 6}) SqlAggregate<FromPoints>::define(connection, count);
  SqlAggregate<FromGaussians>::define(connection, 11);
  for (const int count : {1, 2}) SqlAggregate<Fusion>::define(connection, count);
}

}  // namespace rsmap::spatiograms
