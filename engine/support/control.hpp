#pragma once

#include <functional>
#include <limits>
#include <string>
#include <thread>

#include "support/interruption.hpp"
#include "support/stopwatch.hpp"

namespace rsmap {

/// How a long statement is watched and stopped. Any of the statement's threads may use it.
class Control {
 public:
  using Report = std::function<void(const std::string&)>;

  /// A statement that nobody watches.
  Control() = default;
  Control(const Interruption& interrupted, Report report) : interrupted_(&interrupted), report_(std::move(report)) {}

  /// For an inner loop, whose reports would drown those of the outer one.
  [[nodiscard]] Control silenced() const {
    Control copy = *this;
    copy.report_ = nullptr;
    return copy;
  }

  /// Counts from construction.
  void set_timeout(double seconds) { timeout_s_ = seconds; }
  [[nodiscard]] double seconds_left() const { return timeout_s_ - watch_.elapsed_s(); }

  /// Call it every few milliseconds of work. Throws if the user has interrupted, and returns false once the time is up.
  /// Now and then, on the statement's own thread, it reports what `describe` says.
  bool proceed(const std::function<std::string()>& describe = {}) const;

 private:
  const Interruption* interrupted_ = nullptr;
  Report report_;
  Stopwatch watch_;
  double timeout_s_ = std::numeric_limits<double>::infinity();
  std::thread::id own_thread_ = std::this_thread::get_id();
  mutable double next_report_s_ = 2;
};

}  // namespace rsmap
