#pragma once

#include <stdexcept>

namespace rsmap {

/// Nothing is wrong, but it takes a cold run. The message completes "a cold run, because ...".
class CannotReuse : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace rsmap
