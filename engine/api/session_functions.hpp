#pragma once

#include "api/session.hpp"

namespace rsmap {

/// Adds the SQL functions and table-valued functions that need the session. They may keep a reference to it: when it
/// leaves an adopted connection, they are taken off again.
void register_session_functions(Session& session);

}  // namespace rsmap
