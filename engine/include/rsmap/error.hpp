#pragma once

#include <stdexcept>
#include <string>

namespace rsmap {

/// Every failure that rsmap reports. what() is complete: where the mistake is, its cause and, if known, the fix.
class Error : public std::runtime_error {
 public:
  /// The failures that an application may want to tell apart.
  enum class Cause {
    other,
    /// The text is at fault: its syntax, a name, an option or a parameter.
    statement,
    constraint,
    /// Another connection holds a lock, so trying again may work.
    busy,
    interrupted,
    /// No world agrees with the known cells and the HARD templates.
    contradiction,
  };

  explicit Error(const std::string& message, Cause cause = Cause::other) : std::runtime_error(message), cause_(cause) {}

  [[nodiscard]] Cause cause() const noexcept { return cause_; }

 private:
  Cause cause_;
};

}  // namespace rsmap
