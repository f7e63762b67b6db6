#pragma once

#include <stdexcept>

namespace rsmap {

/// Every failure that rsmap reports. what() is complete: where the mistake is, its cause and, if known, the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace rsmap
