#pragma once

#include "files/csv/records.hpp"

namespace rsmap::csv {

/// How a delimiter splits the first records of a text.
struct Split {
  char delimiter;
  /// The commonest number of cells, and how many records have it.
  size_t width = 0;
  size_t records = 0;
  /// The most cells that any record uses.
  size_t used = 0;
};

Split try_delimiter(const Text& text, char delimiter);

/// The split by comma, semicolon, tab or bar that gives the most records one width. A tie is an error.
Split find_delimiter(const Text& text);

}  // namespace rsmap::csv
