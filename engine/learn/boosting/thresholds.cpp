#include "learn/boosting/thresholds.hpp"

#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace rsmap::boosting {
namespace {

/// The powers of ten that a double holds exactly. A whole number times or over one is the double that its digits read
/// as.
constexpr auto powers_of_ten = [] {
  std::array<double, 23> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

/// A number of few digits in the middle half of [low, high).
double round_number_between(double low, double high) {
  const double middle = low / 2 + high / 2;
  const double reach = high / 4 - low / 4;
  if (std::abs(middle) <= reach && low <= 0 && high > 0) return 0;
  const int coarsest = static_cast<int>(std::floor(std::log10(std::max(reach, 1e-300)))) + 2;
  for (int exponent = coarsest; exponent >= coarsest - 2; --exponent) {
    if (std::abs(exponent) >= std::ssize(powers_of_ten)) break;
    const double power = powers_of_ten[std::abs(exponent)];
    const double rounded = exponent < 0 ? std::round(middle * power) / power : std::round(middle / power) * power;
    if (std::abs(rounded - middle) <= reach && rounded >= low && rounded < high) return rounded;
  }
  return middle >= low && middle < high ? middle : low;
}

}  // namespace

std::vector<double> choose_thresholds(std::span<double> sample, int bins) {
  boost::sort::pdqsort_branchless(sample.begin(), sample.end());
  std::vector<size_t> starts;  // of each run of equal values, and the end
  for (size_t i = 0; i <= sample.size(); ++i) {
    if (i == 0 || i == sample.size() || sample[i] != sample[i - 1]) starts.push_back(i);
  }
  std::vector<double> thresholds;
  const size_t runs = starts.size() - 1;
  for (size_t first = 0, run = 1; run < runs && std::ssize(thresholds) + 1 < bins; ++run) {
    // A value that many share gets a bin to itself, and the others divide what is left.
    const size_t bins_left = bins - thresholds.size();
    const size_t due = (sample.size() - starts[first]) / bins_left;
    const bool is_full = starts[run] - starts[first] >= due || starts[run + 1] - starts[run] >= due;
    if (!is_full && runs - run >= bins_left) continue;
    // Moving a threshold past a few values costs nothing, and spares digits.
    const size_t slack = runs <= static_cast<size_t>(bins) ? 0 : due / 2;
    const size_t cut = starts[run];
    const bool beside_tie = cut - starts[run - 1] > slack || starts[run + 1] - cut > slack;
    const size_t moves = beside_tie ? 0 : std::min({slack, cut - 1, sample.size() - 1 - cut});
    const double threshold = round_number_between(sample[cut - 1 - moves], sample[cut + moves]);
    if (thresholds.empty() || threshold > thresholds.back()) thresholds.push_back(threshold);
    first = run;
  }
  return thresholds;
}

}  // namespace rsmap::boosting
