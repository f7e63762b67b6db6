#pragma once

#include <optional>
#include <rsmap/value.hpp>

namespace rsmap {

inline Value or_null(const std::optional<double>& number) { return number ? Value(*number) : nullptr; }

}  // namespace rsmap
