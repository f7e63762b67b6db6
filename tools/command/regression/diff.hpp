#pragma once

#include <rsmap/value.hpp>

#include "regression/records.hpp"

namespace rsmap::command {

/// Says what is wrong with a query's result, or returns nothing. Rows are shown as `diff -u` would, in columns.
std::string compare_rows(const Record& record, const Result& actual);

}  // namespace rsmap::command
