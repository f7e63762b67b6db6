#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace rsmap {

using Blob = std::vector<unsigned char>;

/// One SQL value: NULL, INTEGER, REAL, TEXT or BLOB.
using Value = std::variant<std::nullptr_t, std::int64_t, double, std::string, Blob>;

/// Rows held in memory.
struct Result {
  std::vector<std::string> columns;
  std::vector<std::vector<Value>> rows;
};

}  // namespace rsmap
