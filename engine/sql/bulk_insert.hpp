#pragma once

#include "sql/datum.hpp"

namespace rsmap {

/// Inserts many rows with each statement, which halves SQLite's cost for each.
class BulkInsert {
 public:
  /// `table` is SQL, and so is `on_conflict`, which ends the statement.
  BulkInsert(const Connection& connection, std::string table, size_t width, std::string on_conflict = {})
      : connection_(connection), table_(std::move(table)), width_(width), on_conflict_(std::move(on_conflict)) {}

  /// Adds the next value of the current row. Its bytes must last until finish().
  void add(const Datum& value) {
    pending_.push_back(value);
    if (pending_.size() == rows_per_statement * width_) flush(full_);
  }
  void finish() {
    Query rest;
    if (!pending_.empty()) flush(rest);
  }

 private:
  static constexpr size_t rows_per_statement = 64;

  void flush(Query& query);

  const Connection& connection_;
  std::string table_;
  size_t width_;
  std::string on_conflict_;
  std::vector<Datum> pending_;
  Query full_;
};

}  // namespace rsmap
