#include "support/control.hpp"

namespace rsmap {

bool Control::proceed(const std::function<std::string()>& describe) const {
  constexpr double report_interval_s = 1;
  if (interrupted_) interrupted_->check();
  const double elapsed_s = watch_.elapsed_s();
  if (describe && report_ && std::this_thread::get_id() == own_thread_ && elapsed_s >= next_report_s_) {
    next_report_s_ = elapsed_s + report_interval_s;
    report_(describe());
  }
  return elapsed_s < timeout_s_;
}

}  // namespace rsmap
