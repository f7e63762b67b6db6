#include "backends/continuous/gaussian/laplace.hpp"
#include "backends/continuous/hybrid/site.hpp"
#include "backends/continuous/start.hpp"
#include "backends/log_messages.hpp"

namespace rsmap::continuous {
namespace {

Lists<int> blocks_of(const std::vector<Site>& sites) {
  Lists<int> blocks;
  for (const Site& site : sites) blocks.add(site.reals);
  return blocks;
}

/// Each site holds one case, and the group is expanded about its peak under those. A site judges its cases against
/// everything but itself, so a false loop closure cannot vouch for itself. Sites first change their minds until the
/// peak is a good one, and then expectation propagation blends the cases of those that are still in doubt.
class MomentMatching final : public Coupling {
 public:
  MomentMatching(const Task& task, std::vector<Site> sites)
      : task_(task),
        group_(task.clique.group),
        sites_(std::move(sites)),
        objective_(group_, task.weights, blocks_of(sites_)),
        labels_(task.labels),
        variable_of_(group_.discretes.size()) {
    for (size_t variable = 0; variable < task.free.size(); ++variable) variable_of_[task.free[variable]] = variable;
    for (Site& site : sites_) site.messages.resize(site.table.label_count());
  }

  double update(std::span<const double> fields, double damping) override {
    if (!started_) begin(fields);
    double change = exchange(fields);
    const auto describe = [&] {
      return fmt::format("choosing among {} switches, round {}", sites_.size(), expansions_);
    };
    while (possible_ && group_.model.options.control.proceed(describe) && change_minds()) {
      expand();
      change = std::max(1.0, exchange(fields));
    }
    if (!possible_) return 0;
    if (task_.reduction == Reduction::max) return change;

    double distance = 0;
    for (Site& site : sites_) distance = std::max(distance, site.match(std::min(step_, 1 - damping)));
    if (distance > group_.model.options.tolerance) {
      if (distance > 0.9 * last_distance_) step_ = std::max(0.7 * step_, 0.2);
      weigh_sites();
      change = std::max(change, exchange(fields));
    }
    last_distance_ = distance > group_.model.options.tolerance ? distance : -impossible;
    return std::max(change, distance);
  }

  std::vector<double> log_beliefs(std::span<const double> fields) override {
    count_messages(fields);
    std::vector<double> beliefs(fields.size(), impossible);
    for (size_t label = 0; label < beliefs.size() && possible_; ++label) beliefs[label] = totals_[label].value();
    return beliefs;
  }

  double finish(std::span<const double> fields, std::span<double> totals) override {
    exchange(fields);
    if (!possible_) return impossible;
    const std::vector<double> beliefs = log_beliefs(fields);
    std::vector<double> own(task_.free.size());
    for (size_t variable = 0; variable < own.size(); ++variable) own[variable] = log_sum(task_.of(variable, beliefs));
    double log_z = std::accumulate(own.begin(), own.end(), log_value_);
    for (const Site& site : sites_) {
      log_z += log_sum(joint(site, cavities(site)));
      for (const int discrete : site.table.discretes) log_z -= own[variable_of_[discrete]];
    }
    if (task_.clique.record) {
      task_.clique.record->moments = moments();
    } else if (!totals.empty()) {
      add_features(totals);
    }
    return log_z;
  }

  std::shared_ptr<const Sketch> sketch() override {
    Sketch sketch{log_value_, {}, point_};
    for (const Site& site : sites_) {
      for (double& score : sketch.tables.emplace_back(site.table).scores)
        score = std::isnan(score) ? impossible : score;
    }
    return std::make_shared<const Sketch>(std::move(sketch));
  }

 private:
  /// Each site starts with the case that looks best at the starting point.
  void begin(std::span<const double> fields) {
    started_ = true;
    labels_ = task_.favourites(fields);
    objective_.set_labels(labels_);
    point_ = find_start(objective_).value_or(group_.start());
    for (Site& site : sites_) site.expand(objective_, point_, labels_);
    exchange(fields);
    if (!possible_) return;
    for (Site& site : sites_) hold(site, likeliest(site));
    expand();
  }

  static size_t likeliest(const Site& site) {
    return std::max_element(site.probabilities.begin(), site.probabilities.end()) - site.probabilities.begin();
  }

  void hold(Site& site, size_t entry) {
    site.held = entry;
    site.table.write_labels(entry, labels_);
    objective_.set_labels(labels_, site.members);
  }

  /// Only the surer half of those who want to: two closures may each be good alone and bad together.
  bool change_minds() {
    constexpr int most_changes = 6;
    const double least_gain = task_.reduction == Reduction::sum ? 1 : 1e-6;
    std::vector<std::pair<double, size_t>> wishes;
    bool unsettled = false;
    for (size_t index = 0; index < sites_.size(); ++index) {
      const std::vector<double> scores = joint(sites_[index], cavities(sites_[index]));
      const double gain = largest(scores) - scores[sites_[index].held];
      if (!(gain > least_gain)) continue;
      unsettled = true;
      if (sites_[index].changes_of_mind < most_changes) wishes.emplace_back(-gain, index);
    }
    if (wishes.empty() && unsettled && task_.reduction == Reduction::max) outcome.status = Status::not_converged;
    std::sort(wishes.begin(), wishes.end());
    wishes.resize((wishes.size() + 1) / 2);
    for (const auto& [loss, index] : wishes) {
      ++sites_[index].changes_of_mind;
      hold(sites_[index], likeliest(sites_[index]));
    }
    return !wishes.empty();
  }

  /// Closures that are switched off would only fill in the factor, so the climb goes without them.
  Fit climb_to_peak() const {
    Terms terms = objective_;
    for (const Site& site : sites_) {
      if (!site.holds_a_constant()) continue;
      for (const int member : site.members) terms.all_members[member] = -1;
    }
    std::erase(terms.all_members, -1);
    Laplace laplace(std::move(terms));
    laplace.start_from(point_);
    return laplace.refit(task_.reduction);
  }

  void expand() {
    ++expansions_;
    Fit fit = climb_to_peak();
    possible_ = fit.log_value != impossible;
    if (!possible_) return;
    outcome = {std::max(fit.outcome.status, Status::converged), expansions_};
    point_ = std::move(fit.mode);
    for (Site& site : sites_) site.expand(objective_, point_, labels_);
    held_score_ = objective_.expand(point_, Curvature::gauss_newton);
    held_entries_ = objective_.precision.entries;
    last_distance_ = -impossible;
    weigh_sites();
  }

  /// Forms the group's Gaussian from the stand-ins, and shows it to each site.
  void weigh_sites() {
    Precision& precision = objective_.precision;
    precision.entries = held_entries_;
    std::vector<double> gradient = objective_.gradient;
    for (const Site& site : sites_) {
      const Quadratic excess = site.excess();
      for (int j = 0; j < std::ssize(site.reals); ++j) {
        gradient[site.reals[j]] += excess.slope(j);
        for (int i = j; i < std::ssize(site.reals); ++i) {
          if (excess.precision(i, j) != 0)
            precision.entries[precision.slot(site.reals[i], site.reals[j])] += excess.precision(i, j);
        }
      }
    }
    if (!precision.factorise()) group_.diverges(precision.loose_variable());
    shift_ = precision.solve(gradient);
    covariances_ = precision.covariances();
    log_value_ =
        held_score_ + dot(gradient, shift_) / 2 + (task_.reduction == Reduction::sum ? precision.log_volume() : 0);
    for (Site& site : sites_) {
      Matrix mean(static_cast<int>(site.reals.size()), 1);
      for (int i = 0; i < mean.rows(); ++i) mean(i) = shift_[site.reals[i]];
      site.weigh(mean, objective_.block_of(covariances_, site.reals), task_.reduction);
    }
  }

  /// Calls visit(label's place in the site's messages, its total).
  template <class Visit>
  void for_each_label(const Site& site, const Visit& visit) {
    size_t label = 0;
    for (const int discrete : site.table.discretes) {
      for (LogProduct& total : task_.of(variable_of_[discrete], totals_)) visit(label++, total);
    }
  }

  void count_messages(std::span<const double> fields) {
    totals_.assign(fields.size(), {});
    for (size_t label = 0; label < fields.size(); ++label) totals_[label].multiply(fields[label]);
    for (const Site& site : sites_)
      for_each_label(site, [&](size_t label, LogProduct& total) { total.multiply(site.messages[label]); });
  }

  std::vector<double> cavities(const Site& site) {
    std::vector<double> result(site.messages.size());
    for_each_label(site, [&](size_t label, LogProduct& total) { result[label] = total.without(site.messages[label]); });
    return result;
  }

  [[nodiscard]] std::vector<double> joint(const Site& site, std::span<const double> fields) const {
    std::vector<double> result = site.table.spread(fields);
    for (size_t entry = 0; entry < result.size(); ++entry) {
      if (result[entry] != impossible) result[entry] += site.table.scores[entry];
      if (std::isnan(result[entry])) group_.diverges(site.reals.back());
    }
    return result;
  }

  /// One sweep of messages from the sites to the labels. Returns the largest change of a case's probability.
  double exchange(std::span<const double> fields) {
    count_messages(fields);
    double change = 0;
    for (Site& site : sites_) {
      const std::vector<double> given = cavities(site);
      std::vector<double> scores = joint(site, given);
      std::vector<double> fresh = site.table.marginals(scores, task_.reduction);
      possible_ = possible_ && softmax(scores) != impossible;
      if (!possible_) return 0;
      site.probabilities.resize(scores.size());
      for (size_t entry = 0; entry < scores.size(); ++entry)
        change = std::max(change, std::abs(scores[entry] - site.probabilities[entry]));
      site.probabilities = std::move(scores);
      for (size_t label = 0; label < fresh.size(); ++label)
        fresh[label] = given[label] == impossible ? impossible : fresh[label] - given[label];
      for (size_t i = 0, first = 0; i < site.table.limits.size(); first += site.table.limits[i++])
        normalise_log_message(std::span(fresh).subspan(first, site.table.limits[i]));
      for_each_label(site, [&](size_t label, LogProduct& total) {
        if (given[label] == impossible) return;  // the site was not asked about this label
        total.divide(site.messages[label]);
        total.multiply(site.messages[label] = fresh[label]);
      });
    }
    return change;
  }

  [[nodiscard]] Point mean() const {
    Point result = point_;
    add_scaled(result, shift_, 1);
    return result;
  }

  /// A site's own mixture may be wider than the group's Gaussian, and is then nearer the truth.
  [[nodiscard]] Moments moments() const {
    Moments result{mean(), objective_.variances(covariances_)};
    for (const Site& site : sites_) {
      const Moments own = site.moments();
      for (size_t i = 0; i < site.reals.size(); ++i)
        result.variance[site.reals[i]] = std::max(result.variance[site.reals[i]], own.variance[i]);
    }
    return result;
  }

  void add_features(std::span<double> totals) {
    std::vector<int> plain = objective_.all_members;
    for (const Site& site : sites_) {
      site.add_features(objective_, point_, labels_, totals);
      for (const int member : site.members) plain[member] = -1;
    }
    std::erase(plain, -1);
    objective_.add_expected_features(mean(), covariances_, plain, 1, totals);
  }

  const Task& task_;
  const Group& group_;
  std::vector<Site> sites_;
  Objective objective_;
  std::vector<int> labels_;
  /// For each free discrete variable, its position in the task's list.
  std::vector<size_t> variable_of_;
  std::vector<LogProduct> totals_;
  bool started_ = false;
  bool possible_ = true;
  int expansions_ = 0;

  /// The peak under the held cases, and the expansion there.
  Point point_;
  double held_score_ = 0;
  std::vector<double> held_entries_;

  /// The group's Gaussian: its mean less the point, its covariances, and its integral or its peak.
  std::vector<double> shift_;
  std::vector<double> covariances_;
  double log_value_ = 0;
  double step_ = 1;
  double last_distance_ = 0;
};

}  // namespace

std::unique_ptr<Coupling> couple_by_moments(const Task& task) {
  std::optional<std::vector<Site>> sites = find_sites(task);
  return sites ? std::make_unique<MomentMatching>(task, std::move(*sites)) : nullptr;
}

}  // namespace rsmap::continuous
