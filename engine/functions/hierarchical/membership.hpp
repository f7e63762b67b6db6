#pragma once

#include <cmath>

#include "functions/arguments.hpp"
#include "support/log_math.hpp"
#include "support/mistake.hpp"

namespace rsmap {

/// How far a row of a new map is one of the things that a model describes: the arguments `weight` and `other`.
class Membership {
 public:
  /// They stand from `first` on. `usual_weight` is for a call without them; a NULL weight is 0.
  Membership(Arguments arguments, size_t first, double usual_weight) : weight_(usual_weight) {
    if (arguments.size() <= first) return;
    weight_ = is_null(arguments[first]) ? 0 : finite_argument(arguments[first], "weight");
    if (weight_ < 0) fail("weight must be at least 0, not {}", weight_);
    if (arguments.size() <= first + 1) return;
    if (weight_ > 1) fail("beside other, weight is a probability, and cannot be {}", weight_);
    if (weight_ == 0 || weight_ == 1) return;
    log_odds_against_ = finite_argument(arguments[first + 1], "other") + std::log1p(-weight_) - std::log(weight_);
  }

  /// How many times the row counts, given its log-likelihood as a member.
  [[nodiscard]] double count(double loglik) const {
    return is_in_doubt() ? 1 / (1 + std::exp(log_odds_against_ - loglik)) : weight_;
  }
  /// The row's log-likelihood, member or not, up to a constant.
  [[nodiscard]] double score(double loglik) const {
    return is_in_doubt() ? log_add(loglik, log_odds_against_) : weight_ * loglik;
  }
  [[nodiscard]] bool is_ruled_out() const { return weight_ == 0; }

 private:
  [[nodiscard]] bool is_in_doubt() const { return log_odds_against_ != impossible; }

  double weight_;
  double log_odds_against_ = impossible;
};

}  // namespace rsmap
