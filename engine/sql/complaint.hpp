#pragma once

#include "sql/connection.hpp"
#include "support/mistake.hpp"

namespace rsmap {

/// Turns SQLite's refusal to prepare `sql` into a Mistake at the offending word, with the nearest valid name.
Mistake explain_complaint(const Connection& connection, std::string_view sql);

}  // namespace rsmap
