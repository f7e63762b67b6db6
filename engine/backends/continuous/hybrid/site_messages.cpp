#include "backends/continuous/hybrid/site_messages.hpp"

namespace rsmap::continuous {

SiteMessages::SiteMessages(const Task& task, std::vector<Site>& sites)
    : task_(task), sites_(sites), variable_of_(task.labels.size()) {
  for (size_t variable = 0; variable < task.free.size(); ++variable) variable_of_[task.free[variable]] = variable;
  for (const Site& site : sites) messages_.emplace_back(site.table.label_count());
}

/// Calls visit(the label's place in the site's messages, its total).
template <class Visit>
void SiteMessages::for_each_label(size_t site, const Visit& visit) {
  size_t label = 0;
  for (const int discrete : sites_[site].table.discretes) {
    for (LogProduct& total : task_.of(variable_of_[discrete], totals_)) visit(label++, total);
  }
}

void SiteMessages::count(std::span<const double> fields) {
  totals_.assign(fields.size(), {});
  for (size_t label = 0; label < fields.size(); ++label) totals_[label].multiply(fields[label]);
  for (size_t site = 0; site < sites_.size(); ++site)
    for_each_label(site, [&](size_t label, LogProduct& total) { total.multiply(messages_[site][label]); });
}

std::vector<double> SiteMessages::cavities(size_t site) {
  std::vector<double> result(messages_[site].size());
  for_each_label(site, [&](size_t label, LogProduct& total) { result[label] = total.without(messages_[site][label]); });
  return result;
}

std::vector<double> SiteMessages::joint(const Site& site, std::span<const double> fields) const {
  std::vector<double> result = site.table.spread(fields);
  for (size_t entry = 0; entry < result.size(); ++entry) {
    if (result[entry] != impossible) result[entry] += site.table.scores[entry];
    if (std::isnan(result[entry])) task_.clique.group.diverges(site.adrift_real);
  }
  return result;
}

std::optional<double> SiteMessages::sweep(std::span<const double> fields) {
  count(fields);
  double change = 0;
  for (size_t index = 0; index < sites_.size(); ++index) {
    Site& site = sites_[index];
    const std::vector<double> given = cavities(index);
    std::vector<double> scores = joint(site, given);
    std::vector<double> fresh = site.table.marginals(scores, task_.reduction);
    if (softmax(scores) == impossible) return std::nullopt;
    site.probabilities.resize(scores.size());
    for (size_t entry = 0; entry < scores.size(); ++entry)
      change = std::max(change, std::abs(scores[entry] - site.probabilities[entry]));
    site.probabilities = std::move(scores);
    for (size_t label = 0; label < fresh.size(); ++label)
      fresh[label] = given[label] == impossible ? impossible : fresh[label] - given[label];
    for (size_t i = 0, first = 0; i < site.table.limits.size(); first += site.table.limits[i++])
      normalise_log_message(std::span(fresh).subspan(first, site.table.limits[i]));
    for_each_label(index, [&](size_t label, LogProduct& total) {
      if (given[label] == impossible) return;  // the site was not asked about this label
      total.divide(messages_[index][label]);
      total.multiply(messages_[index][label] = fresh[label]);
    });
  }
  return change;
}

std::vector<double> SiteMessages::log_beliefs(std::span<const double> fields) {
  count(fields);
  std::vector<double> beliefs(fields.size());
  for (size_t label = 0; label < beliefs.size(); ++label) beliefs[label] = totals_[label].value();
  return beliefs;
}

double SiteMessages::log_z(std::span<const double> fields) {
  const std::vector<double> beliefs = log_beliefs(fields);
  std::vector<double> own(task_.free.size());
  for (size_t variable = 0; variable < own.size(); ++variable) own[variable] = log_sum(task_.of(variable, beliefs));
  double total = std::accumulate(own.begin(), own.end(), 0.0);
  for (size_t site = 0; site < sites_.size(); ++site) {
    total += log_sum(joint(site));
    for (const int discrete : sites_[site].table.discretes) total -= own[variable_of_[discrete]];
  }
  return total;
}

}  // namespace rsmap::continuous
