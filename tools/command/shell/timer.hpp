#pragma once

#include <fmt/core.h>
#include <sys/resource.h>

#include <utility>

#include "support/stopwatch.hpp"

namespace rsmap::command {

class Timer {
 public:
  Timer() { getrusage(RUSAGE_SELF, &usage_); }

  /// The seconds since the last lap, worded as sqlite3 does.
  std::string lap() {
    const rusage before = usage_;
    getrusage(RUSAGE_SELF, &usage_);
    return fmt::format("Run Time: real {:.3f} user {:.3f} sys {:.3f}", watch_.lap_s(),
                       seconds(usage_.ru_utime) - seconds(before.ru_utime),
                       seconds(usage_.ru_stime) - seconds(before.ru_stime));
  }

 private:
  static double seconds(timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  }

  Stopwatch watch_;
  rusage usage_{};
};

}  // namespace rsmap::command
