#pragma once

#include <chrono>

namespace rsmap {

class Stopwatch {
 public:
  [[nodiscard]] double elapsed_s() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  /// The time so far, and a fresh start.
  double lap_s() {
    const double elapsed = elapsed_s();
    start_ = Clock::now();
    return elapsed;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace rsmap
