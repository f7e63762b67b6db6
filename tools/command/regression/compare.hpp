#pragma once

#include <rsmap/value.hpp>

#include "regression/records.hpp"

// Each comparison says what is wrong, or returns nothing if the record is satisfied.
namespace rsmap::command {

std::string compare_rows(const Record& record, const Result& actual);

/// `message` is the error raised by the record's SQL, run as a script named `file`.
std::string compare_error(const Record& record, const std::string& message, const std::string& file);

}  // namespace rsmap::command
