#include "backends/continuous/hybrid/coupling.hpp"
#include "backends/continuous/particles/particles.hpp"
#include "backends/log_messages.hpp"

namespace rsmap::continuous {
namespace {

/// Messages that take a long and noisy run each. They are renewed only when the fields have really moved, and only so
/// many times, so that propagation outside can settle.
class NoisyCoupling : public Coupling {
 public:
  explicit NoisyCoupling(const Task& task) : task(task) {}

  double update(std::span<const double> fields, double /*damping*/) final {
    constexpr int most_runs = 8;
    constexpr double noticeable = 0.02;
    if (runs_ > 0 && (runs_ == most_runs || drift(fields) < noticeable)) return 0;
    ++runs_;
    log_value = run(fields, beliefs_);
    beliefs_.resize(fields.size(), impossible);
    messages.resize(fields.size());
    for (size_t variable = 0; variable < task.free.size(); ++variable) {
      const std::span<double> belief = task.of(variable, beliefs_);
      const double total = log_total(belief);
      for (size_t label = task.first_label[variable]; label < task.first_label[variable + 1]; ++label)
        messages[label] = fields[label] == impossible ? 0
                          : total == impossible       ? total
                                                      : beliefs_[label] - total - fields[label];
      softmax(belief);
    }
    return 1;
  }

  std::vector<double> log_beliefs(std::span<const double> fields) final {
    std::vector<double> result = messages;
    add_scaled(result, fields, 1);
    return result;
  }

  double finish(std::span<const double> fields, std::span<double> totals) final {
    if (log_value == impossible) return log_value;
    report_posterior(totals);
    // Each variable's total was 1 under the fields of the last run.
    const std::vector<double> now = log_beliefs(fields);
    double log_z = log_value;
    for (size_t variable = 0; variable < task.free.size(); ++variable) log_z += log_sum(task.of(variable, now));
    return log_z;
  }

  std::shared_ptr<const Sketch> sketch() override {
    Sketch sketch{log_value};
    for (size_t variable = 0; variable < task.free.size(); ++variable) {
      const std::span<const double> own = task.of(variable, messages);
      sketch.tables.emplace_back(task.clique.group, std::vector{task.free[variable]})
          .scores.assign(own.begin(), own.end());
    }
    return std::make_shared<const Sketch>(std::move(sketch));
  }

 protected:
  /// Returns log Z or the best score.
  virtual double run(std::span<const double> fields, std::vector<double>& log_beliefs) = 0;
  virtual void report_posterior(std::span<double> totals) = 0;

  const Task& task;
  double log_value = impossible;
  std::vector<double> messages;

 private:
  [[nodiscard]] double log_total(std::span<const double> scores) const {
    return task.reduction == Reduction::sum ? log_sum(scores) : largest(scores);
  }

  /// The largest change of a probability since the last run.
  double drift(std::span<const double> fields) {
    std::vector<double> now = log_beliefs(fields);
    for (size_t variable = 0; variable < task.free.size(); ++variable) softmax(task.of(variable, now));
    double change = 0;
    for (size_t label = 0; label < now.size(); ++label)
      change = std::max(change, std::abs(now[label] - beliefs_[label]));
    return change;
  }

  int runs_ = 0;
  std::vector<double> beliefs_;
};

class ParticleCoupling final : public NoisyCoupling {
 public:
  explicit ParticleCoupling(const Task& task)
      : NoisyCoupling(task), particles_(task.clique.group, task.weights, task.clique.choice.by_particles, task.free) {}

 private:
  double run(std::span<const double> fields, std::vector<double>& log_beliefs) override {
    std::vector<std::vector<double>> own;
    for (size_t variable = 0; variable < task.free.size(); ++variable)
      own.emplace_back(task.of(variable, fields).begin(), task.of(variable, fields).end());
    const Fit fit = particles_.fit(task.favourites(fields), std::move(own), task.reduction);
    outcome = fit.outcome;
    log_beliefs = fit.log_value == impossible ? std::vector<double>() : particles_.log_beliefs();
    return fit.log_value;
  }

  void report_posterior(std::span<double> totals) override {
    if (task.clique.record) {
      task.clique.record->moments = particles_.moments();
    } else if (!totals.empty()) {
      particles_.add_features(1, totals);
    }
  }

  Particles particles_;
};

class LabelSampling final : public NoisyCoupling {
 public:
  explicit LabelSampling(const Task& task) : NoisyCoupling(task), fitter_(task.clique, task.weights), draws_(0) {}

  /// Samples of labels are worth their true scores, since one clique ties them all together.
  std::shared_ptr<const Sketch> sketch() override {
    return task.reduction == Reduction::max ? NoisyCoupling::sketch() : nullptr;
  }

 private:
  static constexpr int batch_count = 10;

  /// Visits each free variable. Returns its scores for each label, as they were at its turn and normalised.
  std::vector<double> sweep(std::span<const double> fields) {
    std::vector<double> scores(fields.begin(), fields.end());
    for (size_t variable = 0; variable < task.free.size(); ++variable) {
      const std::span<double> own = task.of(variable, scores);
      int& label = labels_[task.free[variable]];
      const int before = label;
      for (label = 0; label < std::ssize(own); ++label)
        own[label] += own[label] == impossible ? 0 : fitter_.value(labels_, task.reduction);
      std::vector<double> probabilities(own.begin(), own.end());
      const double total = softmax(probabilities);
      if (total == impossible) {
        label = draws_.below(own.size());  // wander until a possible world turns up
        continue;
      }
      const auto best = static_cast<int>(std::max_element(own.begin(), own.end()) - own.begin());
      label = task.reduction == Reduction::sum ? draws_.choose(probabilities, 1)
              : own[best] > own[before]        ? best
                                               : before;
      for (double& score : own) score -= total;
    }
    return scores;
  }

  double score(std::span<const double> fields) {
    double total = fitter_.value(labels_, task.reduction);
    for (size_t variable = 0; variable < task.free.size(); ++variable)
      total += task.of(variable, fields)[labels_[task.free[variable]]];
    return total;
  }

  double climb(std::span<const double> fields, std::vector<double>& log_beliefs) {
    constexpr int most_sweeps = 100;
    outcome = {Status::not_converged};
    while (outcome.status != Status::converged && outcome.sweeps++ < most_sweeps) {
      const std::vector<int> before = labels_;
      log_beliefs = sweep(fields);
      if (labels_ == before) outcome.status = Status::converged;
      if (!task.clique.model->options.control.proceed()) break;
    }
    return score(fields);
  }

  double run(std::span<const double> fields, std::vector<double>& log_beliefs) override {
    const SolveOptions& options = task.clique.model->options;
    draws_ = Draws(task.clique.group.seed());
    labels_ = task.favourites(fields);
    if (task.reduction == Reduction::max) return climb(fields, log_beliefs);

    const double sweep_cost = static_cast<double>(task.free.size()) * fit_cost(task.clique.group, task.clique.choice);
    const int batch_size = static_cast<int>(std::clamp(options.exact_allowance / sweep_cost / batch_count, 3.0, 400.0));
    for (int i = 0; i < batch_size && options.control.proceed(); ++i) sweep(fields);
    visits_.clear();
    std::vector<std::vector<double>> batches;
    double mean_score = 0;
    log_beliefs.assign(fields.size(), impossible);
    int done = 0;
    const auto describe = [&] {
      return fmt::format("sampling labels, sweep {} of {}", done, batch_count * batch_size);
    };
    for (; done < batch_count * batch_size && (done == 0 || options.control.proceed(describe)); ++done) {
      if (done % batch_size == 0) batches.emplace_back(fields.size());
      const std::vector<double> scores = sweep(fields);
      for (size_t label = 0; label < scores.size(); ++label) {
        // A label that this chain never found open may still be possible.
        log_beliefs[label] = log_add(log_beliefs[label], std::max(scores[label], -1e9));
        batches.back()[label] += std::exp(scores[label]) / batch_size;
      }
      ++visits_[labels_];
      mean_score += score(fields);
    }
    for (auto& [labels, count] : visits_) count /= done;
    outcome = {done == batch_count * batch_size ? Status::sampled : Status::not_converged, done};
    return mean_score / done + summarise(batches);
  }

  /// Notes the error. Returns the entropy that the labels would have if they were independent.
  double summarise(const std::vector<std::vector<double>>& batches) {
    const auto count = static_cast<double>(batches.size());
    MixtureMoments spread(batches[0].size());
    for (const std::vector<double>& batch : batches) spread.add({batch, std::vector<double>(batch.size())}, 1);
    const Moments moments = spread.result();
    outcome.sampling_error = count < 2 ? 1 : std::sqrt(largest(moments.variance) / (count - 1));
    double entropy = 0;
    for (const double probability : moments.mean) entropy -= probability > 0 ? probability * std::log(probability) : 0;
    return entropy;
  }

  void report_posterior(std::span<double> totals) override {
    for (const auto& [labels, share] : visits_) fitter_.add_share(labels, share, totals);
  }

  Fitter fitter_;
  Draws draws_;
  std::vector<int> labels_;
  Shares visits_;
};

}  // namespace

std::unique_ptr<Coupling> couple_by_particles(const Task& task) { return std::make_unique<ParticleCoupling>(task); }
std::unique_ptr<Coupling> couple_by_sampling(const Task& task) { return std::make_unique<LabelSampling>(task); }

}  // namespace rsmap::continuous
