#pragma once

#include <cstdint>
#include <string_view>

namespace rsmap::csv {

/// What a cell looks like, before its column's type is known.
enum class Shape {
  empty,
  /// A word such as NA: NULL among numbers, but text among text.
  missing,
  boolean,
  integer,
  /// Digits that would lose something as a number: 007, +4930123456, or too many for 64 bits.
  code,
  real,
  /// Digits with both marks, or one of them twice: 1,234.5 or 1.234.567,8.
  grouped,
  text,
};

struct Cell {
  Shape shape;
  /// The decimal mark of a real, if it has one.
  char mark = 0;
  /// Whether that mark could be setting off thousands, as in 1,234.
  bool may_be_thousands = false;
  std::int64_t integer = 0;
  /// Set for a real; `integer` is set for an integer or a boolean.
  double real = 0;
};

/// `thousands`, unless empty, is dropped from among the digits.
Cell read_cell(std::string_view text, std::string_view thousands);

}  // namespace rsmap::csv
