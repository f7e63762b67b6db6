#include "functions/hierarchical/family.hpp"
#include "functions/hierarchical/gaussian_model.hpp"
#include "functions/hierarchical/hierarchical.hpp"

namespace rsmap {
namespace {

/// Estimates the three variances by Henderson's first method, the analysis of variance for groups of any sizes: each
/// sum of squares is set equal to its expectation.
class GaussianFit {
 public:
  static constexpr const char* name = "gaussian_fit";

  void add(Arguments row) {
    if (is_null(row[0])) return;
    SampleMoments& group = maps_[name_argument(row, 1)][name_argument(row, 2)];
    group = merge(group, {1, finite_argument(row[0], "each value")});
  }

  [[nodiscard]] std::optional<std::string> result() const {
    const Sums sums = add_up();
    const double count = sums.all.count;
    if (count < 2) return std::nullopt;
    const auto maps = static_cast<double>(maps_.size());

    // A level without replicates cannot be told from the one above it, and then takes that one's share.
    double noise = sums.all.spread / (count - 1);
    if (count > maps) noise = (sums.within_groups + sums.between_groups) / (count - maps);
    if (count > sums.groups) noise = sums.within_groups / (count - sums.groups);
    double group = 0;
    if (sums.groups > maps && count > sums.groups)
      group = (sums.between_groups - (sums.groups - maps) * noise) / (count - sums.typical_group_sizes);
    double map = 0;
    if (maps > 1 && count > maps) {
      const double of_groups = (sums.typical_group_sizes - sums.squared_group_sizes / count) * group;
      map = (sums.between_maps.spread - of_groups - (maps - 1) * noise) / (count - sums.squared_map_sizes / count);
    }
    // Values that are all alike must still have a finite density.
    const double least = std::max({1e-6 * sums.all.spread / count, 1e-18 * sums.all.mean * sums.all.mean, 1e-24});
    noise = std::max(noise, least);
    group = std::max(group, 0.0);
    map = std::max(map, 0.0);
    return HierarchicalGaussian(weighted_mean(map, group, noise), map, group, noise).json();
  }

 private:
  struct Sums {
    SampleMoments all;
    SampleMoments between_maps;
    double between_groups = 0;
    double within_groups = 0;
    double groups = 0;
    double squared_map_sizes = 0;
    double squared_group_sizes = 0;
    /// Over the maps, the mean size of the group that a value is in.
    double typical_group_sizes = 0;
  };

  [[nodiscard]] Sums add_up() const {
    Sums sums;
    for (const auto& map : maps_) {
      SampleMoments of_means;
      double squared_sizes = 0;
      for (const auto& [key, group] : map.second) {
        sums.all = merge(sums.all, group);
        of_means = merge(of_means, {group.count, group.mean});
        sums.within_groups += group.spread;
        squared_sizes += group.count * group.count;
        ++sums.groups;
      }
      sums.between_maps = merge(sums.between_maps, {of_means.count, of_means.mean});
      sums.between_groups += of_means.spread;
      sums.squared_map_sizes += of_means.count * of_means.count;
      sums.squared_group_sizes += squared_sizes;
      sums.typical_group_sizes += squared_sizes / of_means.count;
    }
    return sums;
  }

  /// By generalised least squares, so that one large map does not outweigh the rest.
  [[nodiscard]] double weighted_mean(double map_variance, double group_variance, double noise_variance) const {
    SampleMoments of_maps;
    for (const auto& map : maps_) {
      SampleMoments of_groups;
      for (const auto& [key, group] : map.second)
        of_groups = merge(of_groups, {1 / (group_variance + noise_variance / group.count), group.mean});
      of_maps = merge(of_maps, {1 / (map_variance + 1 / of_groups.count), of_groups.mean});
    }
    return of_maps.mean;
  }

  std::map<std::string, std::map<std::string, SampleMoments>> maps_;
};

}  // namespace

void register_hierarchical_gaussian(const Connection& connection) {
  for (const int count : {1, 2, 3}) SqlAggregate<GaussianFit>::define(connection, count);
  define_adapt_and_loglik<HierarchicalGaussian>(connection, 5);
}

}  // namespace rsmap
