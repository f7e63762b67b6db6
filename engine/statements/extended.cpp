#include "statements/extended.hpp"

namespace rsmap {

bool is_extended(std::string_view /*sql*/) { return false; }

Result run_extended(Session& /*session*/, std::string_view /*statement*/) { return {}; }

}  // namespace rsmap
