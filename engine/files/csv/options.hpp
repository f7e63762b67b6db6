#pragma once

#include <optional>
#include <rsmap/database.hpp>

#include "support/text.hpp"

namespace rsmap::csv {

/// What WITH (...) said. Whatever it left out is worked out from the file.
struct Options {
  explicit Options(const Import& request);
  static Names names() { return {"key", "delimiter", "decimal", "thousands", "header", "skip", "null", "encoding"}; }

  /// Empty for a table without a primary key.
  std::optional<Names> key;
  std::optional<char> delimiter;
  std::optional<char> decimal;
  std::string thousands;
  std::optional<bool> header;
  std::optional<size_t> skip;
  std::string null;
  std::optional<std::string> encoding;
};

}  // namespace rsmap::csv
