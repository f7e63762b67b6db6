#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace rsmap {

/// Whether the running statement is to stop: because someone has said so, or because the application, when asked, does.
class Interruption {
 public:
  explicit Interruption(bool raised = false) : raised_(raised) {}

  /// Safe in a signal handler.
  void raise() noexcept { raised_.store(true, std::memory_order_relaxed); }
  void clear() noexcept { raised_.store(false, std::memory_order_relaxed); }
  void ask(std::function<bool()> condition) { condition_ = std::move(condition); }

  /// Any thread may call these.
  [[nodiscard]] bool is_due() const noexcept {
    return raised_.load(std::memory_order_relaxed) || (condition_ && poll());
  }
  void check() const {
    if (is_due()) fail();
  }

 private:
  bool poll() const noexcept;
  [[noreturn]] static void fail();

  mutable std::atomic<bool> raised_;
  std::function<bool()> condition_;
  mutable std::atomic<std::int64_t> next_poll_ns_ = 0;
};

}  // namespace rsmap
