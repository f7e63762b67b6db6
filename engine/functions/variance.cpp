#include "functions/variance.hpp"

#include <optional>

#include "functions/aggregate.hpp"

namespace rsmap {
namespace {

struct Moments {
  double count = 0;
  double mean = 0;
  /// The sum of squared differences from the mean.
  double spread = 0;
};

/// Chan's update, which never subtracts two large sums.
Moments merge(const Moments& a, const Moments& b) {
  if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
  const double count = a.count + b.count;
  const double gap = b.mean - a.mean;
  return {count, a.mean + gap * (b.count / count), a.spread + b.spread + gap * gap * (a.count * b.count / count)};
}

/// A queue of two stacks. Undoing an update instead would leave an outlier's rounding error in every later window.
class Variance {
 public:
  static constexpr const char* name = "variance";

  void add(Arguments row) {
    if (is_null(row[0])) return;
    newer_.push_back(number_argument(row[0], "each value"));
    of_newer_ = merge(of_newer_, {1, newer_.back()});
  }

  /// SQLite always removes the window's oldest row.
  void remove(Arguments row) {
    if (is_null(row[0])) return;
    if (of_older_.empty()) {
      for (; !newer_.empty(); newer_.pop_back()) of_older_.push_back(merge(of_all_older(), {1, newer_.back()}));
      of_newer_ = {};
    }
    if (!of_older_.empty()) of_older_.pop_back();
  }

  [[nodiscard]] std::optional<double> result() const {
    const Moments all = merge(of_all_older(), of_newer_);
    return all.count > 0 ? std::optional(all.spread / all.count) : std::nullopt;
  }

 private:
  [[nodiscard]] Moments of_all_older() const { return of_older_.empty() ? Moments() : of_older_.back(); }

  std::vector<double> newer_;
  Moments of_newer_;
  /// Entry i covers the i + 1 newest of the older values.
  std::vector<Moments> of_older_;
};

}  // namespace

void register_variance(const Connection& connection) { SqlAggregate<Variance>::define(connection, 1); }

}  // namespace rsmap
