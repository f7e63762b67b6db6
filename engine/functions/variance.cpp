#include "functions/variance.hpp"

#include <optional>

#include "functions/aggregate.hpp"
#include "functions/sample_moments.hpp"

namespace rsmap {
namespace {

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
    const SampleMoments all = merge(of_all_older(), of_newer_);
    return all.count > 0 ? std::optional(all.spread / all.count) : std::nullopt;
  }

 private:
  [[nodiscard]] SampleMoments of_all_older() const { return of_older_.empty() ? SampleMoments() : of_older_.back(); }

  std::vector<double> newer_;
  SampleMoments of_newer_;
  /// Entry i covers the i + 1 newest of the older values.
  std::vector<SampleMoments> of_older_;
};

}  // namespace

void register_variance(const Connection& connection) { SqlAggregate<Variance>::define(connection, 1); }

}  // namespace rsmap
