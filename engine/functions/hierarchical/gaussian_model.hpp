#pragma once

#include "functions/hierarchical/membership.hpp"
#include "functions/hierarchical/model_text.hpp"
#include "functions/sample_moments.hpp"

namespace rsmap {

/// value = mean + its map's offset + its group's offset + noise, each Gaussian; and what has been seen of one map.
class HierarchicalGaussian {
 public:
  static constexpr const char* family = "gaussian";
  static constexpr const char* adapt_name = "gaussian_adapt";
  static constexpr const char* loglik_name = "gaussian_loglik";

  struct Row {
    Row(Arguments arguments, double usual_weight)
        : value(finite_argument(arguments[0], "each value")),
          group(name_argument(arguments, 1)),
          membership(arguments, 2, usual_weight) {}

    double value;
    std::string group;
    Membership membership;
  };

  HierarchicalGaussian(double mean, double map_variance, double group_variance, double noise_variance)
      : mean_(mean), map_variance_(map_variance), group_variance_(group_variance), noise_variance_(noise_variance) {}
  explicit HierarchicalGaussian(const ModelText& text);

  /// Replaces what has been seen. Rows in doubt are weighed by expectation maximisation.
  void adapt(std::span<const Row> rows);
  /// The predictive density, with the row itself taken back out of what has been seen.
  [[nodiscard]] double loglik(const Row& row) const;
  [[nodiscard]] std::string json() const;

 private:
  struct Normal {
    double mean;
    double variance;
  };
  /// Independent Gaussian measurements of one offset, in the form in which they add up.
  struct Measurements {
    double precision = 0;
    double weighted_sum = 0;
  };
  using Groups = std::map<std::string, std::vector<const Row*>>;

  static Normal update(const Normal& prior, const Measurements& measurements);
  [[nodiscard]] Measurements of_map(const SampleMoments& group) const;
  [[nodiscard]] SampleMoments seen_in(const std::string& group) const;
  /// Of a group's centre, had `own` been seen there in place of `seen`.
  [[nodiscard]] Normal centre(const SampleMoments& seen, const SampleMoments& own) const;
  [[nodiscard]] NumberByName likeliest_centres(const Groups& groups) const;
  void sum_up();

  double mean_;
  double map_variance_;
  double group_variance_;
  double noise_variance_;
  std::map<std::string, SampleMoments> seen_;
  Measurements of_all_groups_;
};

}  // namespace rsmap
