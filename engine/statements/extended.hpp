#pragma once

#include "api/session.hpp"

namespace rsmap {

/// Whether the first statement of `sql` is one of rsmap's rather than SQLite's.
bool is_extended(std::string_view sql);

/// Runs one extended statement, atomically.
Result run_extended(Session& session, std::string_view statement);

}  // namespace rsmap
