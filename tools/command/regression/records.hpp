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
  /// The numbers of the SQL's last line and of the record's. They are the same if it has no "----".
  int sql_end = 0;
  int end = 0;
};

/// Throws, naming the file and line, if a record is malformed. For `recording`, a query needs no types, and its rows
/// may be anything.
std::vector<Record> parse_records(std::string_view text, const std::string& file, bool recording);

Names split(std::string_view text, char separator);
/// The tab-separated values of an expected row.
Names split_row(std::string_view row);

}  // namespace rsmap::command
