#pragma once

#include "support/text.hpp"

namespace rsmap::command {

/// One record of a regression file.
struct Record {
  enum class Kind { statement_ok, statement_error, query, load };

  Kind kind;
  /// Of the record's first line, counted from 1. Its SQL starts on the next.
  int line;
  /// A query's column types, or the path to load.
  std::string argument;
  /// The tolerance in force at this record.
  double tolerance;
  std::string sql;
  /// The lines after "----".
  Names expected;
};

/// Throws, naming the file and line, if a record is malformed.
std::vector<Record> parse_records(std::string_view text, const std::string& file);

/// The tab-separated values of an expected row.
Names split_row(std::string_view row);

}  // namespace rsmap::command
