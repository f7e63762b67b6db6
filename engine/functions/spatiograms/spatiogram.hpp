#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <rsmap/value.hpp>
#include <string_view>
#include <vector>

// A spatiogram is a histogram that also says where each bin's points lie, as a mixture of Gaussians.
namespace rsmap::spatiograms {

using Position = std::array<double, 3>;
/// xx, xy, xz, yy, yz and zz.
using Covariance = std::array<double, 6>;

struct Gaussian {
  std::int32_t bin = 0;
  double weight = 0;
  Position mean{};
  Covariance covariance{};
};

/// The one Gaussian with the weight, mean and covariance of both. A point is a Gaussian without covariance.
Gaussian merged(const Gaussian& a, const Gaussian& b);
void widen(Gaussian& gaussian, double variance);
/// About the z axis, anticlockwise.
void turn(Gaussian& gaussian, double angle);

inline double determinant(const Covariance& c) {
  return c[0] * (c[3] * c[5] - c[4] * c[4]) - c[1] * (c[1] * c[5] - c[4] * c[2]) + c[2] * (c[1] * c[4] - c[3] * c[2]);
}

/// The squared Mahalanobis length of `d`, times the determinant.
inline double scaled_distance(const Covariance& c, const Position& d) {
  const double cross = d[0] * (d[1] * (c[2] * c[4] - c[1] * c[5]) + d[2] * (c[1] * c[4] - c[2] * c[3])) +
                       d[1] * d[2] * (c[1] * c[2] - c[0] * c[4]);
  return d[0] * d[0] * (c[3] * c[5] - c[4] * c[4]) + d[1] * d[1] * (c[0] * c[5] - c[2] * c[2]) +
         d[2] * d[2] * (c[0] * c[3] - c[1] * c[1]) + cross + cross;
}

/// A Gaussian in a BLOB, where they follow a mark in the order of their bins.
struct StoredGaussian {
  std::int32_t bin;
  /// Of the whole spatiogram.
  float weight;
  /// The factor that it brings to a similarity, so that a spatiogram's with itself is 1.
  float scale;
  std::array<float, 3> mean;
  std::array<float, 6> covariance;
};

/// The weights need not sum to 1. A covariance that is not positive definite is an error.
Blob pack(std::vector<Gaussian> gaussians);

/// Reads a BLOB in place.
class Spatiogram {
 public:
  explicit Spatiogram(std::string_view bytes);

  [[nodiscard]] size_t size() const { return bytes_.size() / sizeof(StoredGaussian); }
  [[nodiscard]] std::int32_t bin(size_t index) const { return read<std::int32_t>(index); }
  [[nodiscard]] StoredGaussian operator[](size_t index) const { return read<StoredGaussian>(index); }
  [[nodiscard]] std::vector<Gaussian> gaussians() const;

 private:
  template <class Item>
  [[nodiscard]] Item read(size_t index) const {
    Item item;
    std::memcpy(&item, &bytes_[index * sizeof(StoredGaussian)], sizeof item);
    return item;
  }

  std::string_view bytes_;
};

/// At most `count` Gaussians for one bin's points, by EM. `least_variance` is added to each in every direction.
std::vector<Gaussian> fit_mixture(const std::vector<Gaussian>& points, int count, double least_variance);

/// The points of the x-y plane that are laid on each other when two spatiograms are compared.
struct Pivots {
  std::array<float, 2> a{};
  std::array<float, 2> b{};
};

/// The centre of each one's share of the bins that they have in common.
Pivots common_centres(const Spatiogram& a, const Spatiogram& b);

struct Match {
  double similarity;
  double angle;
};

/// With `b` turned by `angle`.
double similarity(const Spatiogram& a, const Spatiogram& b, const Pivots& pivots, double angle);
/// The turn of `b` that makes it most like `a`.
Match best_match(const Spatiogram& a, const Spatiogram& b, const Pivots& pivots);

}  // namespace rsmap::spatiograms
