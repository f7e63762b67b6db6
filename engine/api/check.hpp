#pragma once

#include "api/session.hpp"

namespace rsmap {

/// Does what Database::check_only() says of one extended statement. The caller holds a savepoint.
Result check_extended(Session& session, std::string_view statement);

}  // namespace rsmap
