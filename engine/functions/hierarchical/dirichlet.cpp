#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <utility>

#include "functions/hierarchical/dirichlet_model.hpp"
#include "functions/hierarchical/family.hpp"
#include "functions/hierarchical/hierarchical.hpp"

namespace rsmap {
namespace {

/// The derivative by alpha of ln(alpha (alpha + 1) ... (alpha + count - 1)).
double rising_slope(double alpha, double count) {
  return boost::math::digamma(alpha + count) - boost::math::digamma(alpha);
}

/// Maximises the Dirichlet-multinomial likelihood of the maps' counts. Alpha is a concentration times shares, and the
/// two are fitted in turn, since together they creep when the maps are alike.
class DirichletFit {
 public:
  static constexpr const char* name = "dirichlet_fit";

  void add(Arguments row) {
    if (is_null(row[0])) return;
    const std::string map = name_argument(row, 1);
    Counts& counts = values_[name_argument(row, 0)];
    ++counts.by_map[map];
    ++counts.total;
    ++map_sizes_[map];
    ++count_;
  }

  std::optional<std::string> result() {
    if (count_ == 0) return std::nullopt;
    constexpr int most_rounds = 200;
    for (auto& entry : values_) entry.second.share = entry.second.total / count_;
    double concentration = fit_concentration();
    for (int round = 0; round < most_rounds && concentration < count_ && fit_shares(concentration) > 1e-10; ++round)
      concentration = fit_concentration();
    NumberByName alpha;
    for (const auto& [value, counts] : values_) alpha[value] = concentration * counts.share;
    // As if one more row had been a new value.
    return DirichletModel(std::move(alpha), concentration / count_).json();
  }

 private:
  struct Counts {
    NumberByName by_map;
    double total = 0;
    double share = 0;

    [[nodiscard]] double slope(double concentration) const {
      double sum = 0;
      for (const auto& entry : by_map) sum += share * rising_slope(concentration * share, entry.second);
      return sum;
    }
  };

  /// One step towards the fixed point. Returns the largest move.
  double fit_shares(double concentration) {
    double total = 0;
    for (const auto& entry : values_) total += entry.second.slope(concentration);
    double moved = 0;
    for (auto& [value, counts] : values_) {
      const double share = counts.slope(concentration) / total;
      moved = std::max(moved, std::abs(share - std::exchange(counts.share, share)));
    }
    return moved;
  }

  /// Maps that are alike would make it infinite, but the prior cannot be worth more rows than it was fitted on.
  [[nodiscard]] double fit_concentration() const {
    constexpr double least = 0.01;
    const auto slope = [&](double logarithm) {
      double sum = 0;
      for (const auto& entry : values_) sum += entry.second.slope(std::exp(logarithm));
      for (const auto& entry : map_sizes_) sum -= rising_slope(std::exp(logarithm), entry.second);
      return sum * std::exp(logarithm);
    };
    if (slope(std::log(count_)) >= -1e-12 * count_) return count_;
    if (slope(std::log(least)) <= 0) return least;
    std::uintmax_t most_steps = 100;
    const auto close = [](double low, double high) { return high - low < 1e-11; };
    return std::exp(
        boost::math::tools::toms748_solve(slope, std::log(least), std::log(count_), close, most_steps).first);
  }

  std::map<std::string, Counts> values_;
  NumberByName map_sizes_;
  double count_ = 0;
};

}  // namespace

void register_dirichlet(const Connection& connection) {
  for (const int count : {1, 2}) SqlAggregate<DirichletFit>::define(connection, count);
  define_adapt_and_loglik<DirichletModel>(connection, 4);
}

}  // namespace rsmap
