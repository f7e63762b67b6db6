#include "unroll/groups/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rsmap {
namespace {

/// The largest unit of which every term is a whole multiple, by Euclid's method with room for rounding; 0 if all are 0.
std::optional<double> common_unit(const std::vector<double>& terms) {
  constexpr double finest = 1e-7;
  const double longest = *std::max_element(terms.begin(), terms.end());
  double unit = 0;
  for (double term : terms) {
    if (!std::isfinite(term)) return std::nullopt;
    while (term > finest * longest) unit = std::exchange(term, std::abs(std::remainder(unit, term)));
  }
  if (unit == 0) return unit;
  unit = longest / std::round(longest / unit);
  const auto is_multiple = [&](double term) { return std::abs(std::remainder(term, unit)) <= 1e-12 * longest; };
  return std::all_of(terms.begin(), terms.end(), is_multiple) ? std::optional(unit) : std::nullopt;
}

}  // namespace

template <class Visit>
void Lattice::for_each_term(size_t variable, const Visit& visit) const {
  for (size_t copy = 0; copy < copies_; ++copy) {
    for (size_t term = first_term_[variable]; term < first_term_[variable + 1]; ++term)
      visit(copy * first_term_.back() + term);
  }
}

double Lattice::take_out_minima(std::vector<double>& terms) const {
  double base = 0;
  for (size_t variable = 0; variable + 1 < first_term_.size(); ++variable) {
    double least = HUGE_VAL;
    for_each_term(variable, [&](size_t term) { least = std::min(least, terms[term]); });
    for_each_term(variable, [&](size_t term) { terms[term] -= least; });
    base += least;
  }
  return base;
}

std::optional<Lattice::Sum> Lattice::add(std::vector<double> terms) {
  const double base = take_out_minima(terms);
  const std::optional<double> unit = common_unit(terms);
  if (!unit) return std::nullopt;
  if (*unit == 0) return Sum{-1, base};
  for (double& term : terms) term = std::round(term / *unit);
  const auto same =
      std::find_if(digits_.begin(), digits_.end(), [&](const Digit& digit) { return digit.steps == terms; });
  const Sum sum{static_cast<int>(same - digits_.begin()), base, *unit};
  if (same != digits_.end()) return sum;
  double highest = 0;
  for (size_t variable = 0; variable + 1 < first_term_.size(); ++variable) {
    double most = 0;
    for_each_term(variable, [&](size_t term) { most = std::max(most, terms[term]); });
    highest += most;
  }
  digits_.push_back({std::move(terms), range(), highest + 1});
  return sum;
}

std::optional<Lattice::Sum> Lattice::add_presence(std::vector<double> terms) {
  if (take_out_minima(terms) > 0) return Sum{-1, 1};
  for (const Digit& digit : digits_) {
    if (std::equal(terms.begin(), terms.end(), digit.steps.begin(),
                   [](double a, double b) { return (a > 0) == (b > 0); })) {
      return Sum{static_cast<int>(&digit - digits_.data()), 0, 1};
    }
  }
  for (double& term : terms) term = std::min(term, 1.0);
  return add(std::move(terms));
}

double Lattice::range() const { return digits_.empty() ? 1 : digits_.back().stride * digits_.back().range; }

Lists<int> Lattice::steps(size_t copy) const {
  Lists<int> lists;
  for (size_t variable = 0; variable + 1 < first_term_.size(); ++variable) {
    for (size_t term = first_term_[variable]; term < first_term_[variable + 1]; ++term) {
      double step = 0;
      for (const Digit& digit : digits_) step += digit.stride * digit.steps[copy * first_term_.back() + term];
      lists.push(static_cast<int>(step));
    }
    lists.close();
  }
  return lists;
}

double Lattice::value(const Sum& sum, size_t packed) const {
  if (sum.digit < 0) return sum.base;
  const Digit& digit = digits_[sum.digit];
  return sum.base +
         sum.scale * static_cast<double>(packed / static_cast<size_t>(digit.stride) % static_cast<size_t>(digit.range));
}

}  // namespace rsmap
