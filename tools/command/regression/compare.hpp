#pragma once

#include <optional>
#include <rsmap/value.hpp>

#include "regression/records.hpp"

namespace rsmap::command {

/// A value as a regression file writes it.
std::string written(const Value& value);
/// `type` is a column's letter, in lower case.
bool value_matches(char type, const std::string& expected, const Value& actual, double tolerance);

/// The positions of an expected and an actual row that match, or of one that has no partner.
struct RowPair {
  std::optional<size_t> expected;
  std::optional<size_t> actual;

  [[nodiscard]] bool matches() const { return expected && actual; }
};

/// Every row of both sides, in order, with as many matched as can be.
std::vector<RowPair> align_rows(const Record& record, const Result& actual);

/// An error's message less its position in `file` and the SQL that it echoes, which only repeat the test.
std::string message_proper(const std::string& message, const std::string& file);
/// Says what is wrong with the error that the record's SQL raised, or returns nothing.
std::string compare_error(const Record& record, const std::string& message, const std::string& file);

}  // namespace rsmap::command
