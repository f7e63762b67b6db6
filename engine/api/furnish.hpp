#pragma once

#include "api/session.hpp"

namespace rsmap {

/// Gives a new session's connection rsmap's SQL functions and, if its hooks are lent, the means to be interrupted.
/// An adopted connection keeps every function that it has.
void furnish_connection(Session& session);

}  // namespace rsmap
