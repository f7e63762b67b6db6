#include "warm/factor_messages.hpp"

#include "support/log_math.hpp"
#include "support/odometer.hpp"

namespace rsmap {
namespace {

/// Iterative proportional fitting: what each variable sends is its belief, less what the factor sends to it.
class Fitting {
 public:
  Fitting(std::span<const double> scores, const std::vector<std::span<const double>>& beliefs)
      : beliefs_(beliefs), table_(scores.size()), labels_(beliefs.size()) {
    exponentiate(scores, table_);
    for (const std::span<const double> belief : beliefs) {
      limits_.push_back(static_cast<int>(belief.size()));
      received_.emplace_back(belief.begin(), belief.end());
      sent.emplace_back(belief.size(), 1.0);
    }
  }

  /// Returns the largest relative change of the message to that variable.
  double update(size_t target) {
    fresh_.assign(limits_[target], 0);
    double total = 0;
    for (double product : table_) {
      for (size_t other = 0; other < labels_.size(); ++other) {
        if (other != target) product *= received_[other][labels_[other]];
      }
      fresh_[labels_[target]] += product;
      total += product;
      next_combination(labels_, limits_);
    }
    double change = 0;
    for (size_t label = 0; label < fresh_.size(); ++label) {
      const double message = fresh_[label] / total;
      change = std::max(change, std::abs(message / sent[target][label] - 1));
      sent[target][label] = message;
      received_[target][label] = beliefs_[target][label] / message;
    }
    return change;
  }

  FactorMessages sent;

 private:
  const std::vector<std::span<const double>>& beliefs_;
  std::vector<double> table_;
  std::vector<int> labels_;
  std::vector<int> limits_;
  FactorMessages received_;
  std::vector<double> fresh_;
};

}  // namespace

std::optional<FactorMessages> recover_messages(std::span<const double> scores,
                                               const std::vector<std::span<const double>>& beliefs) {
  // Beyond this range the fitting can creep so slowly that it seems to have converged.
  constexpr double widest_range = 10;
  constexpr int most_rounds = 100;
  constexpr double tolerance = 1e-6;
  if (*std::min_element(scores.begin(), scores.end()) < largest(scores) - widest_range) return std::nullopt;
  Fitting fitting(scores, beliefs);
  for (int round = 0; round < most_rounds; ++round) {
    double change = 0;
    for (size_t target = 0; target < beliefs.size(); ++target) change = std::max(change, fitting.update(target));
    if (change > tolerance) continue;
    for (std::vector<double>& message : fitting.sent) {
      for (double& value : message) value = std::log(value);
    }
    return std::move(fitting.sent);
  }
  return std::nullopt;
}

}  // namespace rsmap
