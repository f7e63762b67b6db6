#pragma once

#include <functional>
#include <rsmap/statement.hpp>

#include "support/text.hpp"

namespace rsmap::command {

/// Runs a statement, and prints its rows to standard output.
using Printer = std::function<void(Statement&)>;

Names format_names();
/// `format` is one of format_names().
Printer printer_for(std::string_view format);

// Each takes a statement that has columns and was stepped once; `has_row` is what that step returned.
void print_table(Statement& statement, bool has_row);
void print_csv(Statement& statement, bool has_row);
void print_json(Statement& statement, bool has_row);

}  // namespace rsmap::command
