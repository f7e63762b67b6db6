#include "support/interruption.hpp"

#include <chrono>
#include <limits>
#include <rsmap/error.hpp>

namespace rsmap {

bool Interruption::poll() const noexcept {
  constexpr std::int64_t interval_ns = 2'000'000;
  constexpr std::int64_t being_asked = std::numeric_limits<std::int64_t>::max();
  const auto now_ns = [] {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  };
  std::int64_t due_ns = next_poll_ns_;
  if (now_ns() < due_ns || !next_poll_ns_.compare_exchange_strong(due_ns, being_asked)) return false;
  try {
    if (condition_()) raised_ = true;
  } catch (...) {
    // SQLite may be the caller, and no exception may pass through it.
    raised_ = true;
  }
  next_poll_ns_ = now_ns() + interval_ns;
  return raised_;
}

void Interruption::fail() { throw Error("interrupted", Error::Cause::interrupted); }

}  // namespace rsmap
