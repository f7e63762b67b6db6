#include "backends/continuous/gaussian/laplace.hpp"
#include "backends/continuous/hybrid/site_messages.hpp"
#include "backends/continuous/start.hpp"

namespace rsmap::continuous {
namespace {

/// Each site holds one case, and the group is expanded about its peak under those. A site judges its cases against
/// everything but itself, so a false loop closure cannot vouch for itself. Sites first change their minds until the
/// peak is a good one, and then expectation propagation blends the cases of those that are still in doubt.
class MomentMatching final : public Coupling {
 public:
  MomentMatching(const Task& task, std::vector<Site> sites)
      : task_(task),
        group_(task.clique.group),
        sites_(std::move(sites)),
        messages_(task, sites_),
        terms_(group_, task.weights) {}

  double update(std::span<const double> fields, double damping) override {
    if (labels_.empty()) begin(fields);
    double change = exchange(fields);
    const auto describe = [&] {
      return fmt::format("choosing among {} switches, round {}", sites_.size(), expansions_);
    };
    while (possible_ && group_.model.options.control.proceed(describe) && rearrange()) {
      expand();
      change = std::max(1.0, exchange(fields));
    }
    if (!possible_) return 0;
    if (task_.reduction == Reduction::max) return change;

    double distance = 0;
    for (Site& site : sites_) distance = std::max(distance, site.asleep ? 0 : site.match(std::min(step_, 1 - damping)));
    const bool has_moved = distance > group_.model.options.tolerance;
    if (has_moved) {
      step_ = std::clamp(step_ * (distance > 0.95 * last_distance_ ? 0.6 : 1.15), 0.2, 1.0);
      weigh_sites();
      change = std::max(change, exchange(fields));
    }
    last_distance_ = has_moved ? distance : -impossible;
    return std::max(change, distance);
  }

  std::vector<double> log_beliefs(std::span<const double> fields) override {
    return possible_ ? messages_.log_beliefs(fields) : std::vector<double>(fields.size(), impossible);
  }

  double finish(std::span<const double> fields, std::span<double> totals) override {
    exchange(fields);
    if (!possible_) return impossible;
    if (task_.clique.record) {
      task_.clique.record->moments = moments();
    } else if (!totals.empty()) {
      add_features(totals);
    }
    return log_value_ + messages_.log_z(fields);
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
    labels_ = task_.favourites(fields);
    terms_.set_labels(labels_);
    point_ = find_start(terms_).value_or(group_.start());
    for (Site& site : sites_) site.expand(terms_, point_, labels_);
    exchange(fields);
    if (!possible_) return;
    for (Site& site : sites_) site.hold_likeliest(terms_, labels_);
    expand();
  }

  double exchange(std::span<const double> fields) {
    const std::optional<double> change = possible_ ? messages_.sweep(fields) : std::nullopt;
    possible_ = change.has_value();
    return change.value_or(0);
  }

  /// Returns whether the group needs expanding anew. Nothing is final until every site has seen the last peak.
  bool rearrange() {
    if (change_minds()) {
      lull();
      sleepers_are_stale_ = true;
      return true;
    }
    const bool wakes = std::any_of(sites_.begin(), sites_.end(), [&](const Site& site) {
      return site.asleep && (sleepers_are_stale_ || site.doubt() > 1e-12);
    });
    sleepers_are_stale_ = false;
    if (!wakes) return task_.reduction == Reduction::sum && lull();
    for (Site& site : sites_) site.asleep = false;
    objective_.reset();
    return true;
  }

  /// Only the surer half of those who want to: two closures may each be good alone and bad together.
  bool change_minds() {
    constexpr int most_changes = 6;
    const double least_gain = task_.reduction == Reduction::sum ? 1 : 1e-6;
    std::vector<std::pair<double, size_t>> wishes;
    bool unsettled = false;
    for (size_t index = 0; index < sites_.size(); ++index) {
      const std::vector<double> scores = messages_.joint(index);
      const double gain = largest(scores) - scores[sites_[index].held];
      if (sites_[index].asleep || !(gain > least_gain)) continue;
      unsettled = true;
      if (sites_[index].changes_of_mind < most_changes) wishes.emplace_back(-gain, index);
    }
    if (wishes.empty() && unsettled && task_.reduction == Reduction::max) outcome.status = Status::not_converged;
    std::sort(wishes.begin(), wishes.end());
    wishes.resize((wishes.size() + 1) / 2);
    for (const auto& [loss, index] : wishes) {
      ++sites_[index].changes_of_mind;
      sites_[index].hold_likeliest(terms_, labels_);
    }
    return !wishes.empty();
  }

  /// Hopeless closures join far-flung poses, and so fill in the factor. Returns whether enough were put to sleep to
  /// matter.
  bool lull() {
    constexpr int worthwhile = 16;
    const auto is_drowsy = [](const Site& site) {
      return !site.asleep && site.doubt() < 1e-16 && site.holds_a_constant();
    };
    if (std::count_if(sites_.begin(), sites_.end(), is_drowsy) < worthwhile) return false;
    for (Site& site : sites_) {
      if (is_drowsy(site)) site.fall_asleep();
    }
    objective_.reset();
    return true;
  }

  template <class LeavesOut>
  [[nodiscard]] Terms terms_without(const LeavesOut& leaves_out) const {
    Terms terms = terms_;
    for (const Site& site : sites_) {
      if (!leaves_out(site)) continue;
      for (const int member : site.members) terms.all_members[member] = -1;
    }
    std::erase(terms.all_members, -1);
    return terms;
  }

  void expand() {
    ++expansions_;
    Laplace laplace(terms_without([](const Site& site) { return site.holds_a_constant(); }));
    laplace.start_from(point_);
    Fit fit = laplace.refit(task_.reduction);
    possible_ = fit.log_value != impossible;
    if (!possible_) return;
    outcome = {std::max(fit.outcome.status, Status::converged), expansions_};
    point_ = std::move(fit.mode);

    Lists<int> blocks;
    for (Site& site : sites_) {
      if (site.asleep) continue;
      site.expand(terms_, point_, labels_);
      blocks.add(site.reals);
    }
    if (!objective_) objective_.emplace(terms_without([](const Site& site) { return site.asleep; }), blocks);
    objective_->copy_labels(terms_);
    objective_->expand(point_, Curvature::gauss_newton);
    held_score_ = terms_.score(point_);
    held_entries_ = objective_->precision.entries;
    last_distance_ = -impossible;
    weigh_sites();
  }

  /// Forms the group's Gaussian from the stand-ins, and shows it to each site.
  void weigh_sites() {
    Precision& precision = objective_->precision;
    precision.entries = held_entries_;
    std::vector<double> gradient = objective_->gradient;
    for (const Site& site : sites_) {
      if (!site.asleep) site.add_excess(gradient, precision);
    }
    if (!precision.factorise()) group_.diverges(precision.loose_variable());
    shift_ = precision.solve(gradient);
    covariances_ = precision.covariances();
    log_value_ =
        held_score_ + dot(gradient, shift_) / 2 + (task_.reduction == Reduction::sum ? precision.log_volume() : 0);
    for (Site& site : sites_) {
      if (!site.asleep) site.weigh(shift_, objective_->block_of(covariances_, site.reals), task_.reduction);
    }
  }

  [[nodiscard]] Point mean() const {
    Point result = point_;
    add_scaled(result, shift_, 1);
    return result;
  }

  /// A site's own mixture may be wider than the group's Gaussian, and is then nearer the truth.
  [[nodiscard]] Moments moments() const {
    Moments result{mean(), objective_->variances(covariances_)};
    for (const Site& site : sites_) {
      if (!site.asleep) site.widen(result.variance);
    }
    return result;
  }

  void add_features(std::span<double> totals) {
    for (const Site& site : sites_) site.add_features(terms_, point_, labels_, totals);
    const Terms plain = terms_without([](const Site& /*site*/) { return true; });
    objective_->add_expected_features(mean(), covariances_, plain.all_members, 1, totals);
  }

  const Task& task_;
  const Group& group_;
  std::vector<Site> sites_;
  SiteMessages messages_;
  /// With each site's held case.
  Terms terms_;
  std::vector<int> labels_;
  bool possible_ = true;
  bool sleepers_are_stale_ = false;
  int expansions_ = 0;

  /// The peak under the held cases, and the expansion there of all that is awake.
  Point point_;
  std::optional<Objective> objective_;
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
