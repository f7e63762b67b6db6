#pragma once

#include "backends/continuous/hybrid/site.hpp"
#include "backends/log_messages.hpp"

namespace rsmap::continuous {

/// Belief propagation between the sites' tables and the discrete variables.
class SiteMessages {
 public:
  SiteMessages(const Task& task, std::vector<Site>& sites);

  /// One sweep, which also sets the sites' probabilities. Returns the largest change of one, or nothing if some site
  /// has no possible case.
  std::optional<double> sweep(std::span<const double> fields);
  std::vector<double> log_beliefs(std::span<const double> fields);
  /// Bethe's estimate.
  double log_z(std::span<const double> fields);
  /// The score of each case, with all that the site's discrete variables tell it.
  std::vector<double> joint(size_t site) { return joint(sites_[site], cavities(site)); }

 private:
  template <class Visit>
  void for_each_label(size_t site, const Visit& visit);
  void count(std::span<const double> fields);
  std::vector<double> cavities(size_t site);
  [[nodiscard]] std::vector<double> joint(const Site& site, std::span<const double> fields) const;

  const Task& task_;
  std::vector<Site>& sites_;
  /// For each free discrete variable, its position in the task's list.
  std::vector<size_t> variable_of_;
  /// From each site, to each label of its discrete variables.
  std::vector<std::vector<double>> messages_;
  std::vector<LogProduct> totals_;
};

}  // namespace rsmap::continuous
