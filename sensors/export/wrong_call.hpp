#pragma once

#include <rsmap/error.hpp>

namespace rsmap::sensors {

/// The arguments themselves are at fault, rather than the map or the disk.
class WrongCall : public Error {
 public:
  explicit WrongCall(const std::string& message) : Error(message, Cause::statement) {}
};

}  // namespace rsmap::sensors
