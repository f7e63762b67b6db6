#include "api/session_functions.hpp"

#include "sql/scalar_function.hpp"

namespace rsmap {

void register_session_functions(Session& session) {
  register_scalar(session.connection, {"rsmap_version", 0, [](const std::vector<Value>&) { return Value(version()); }});
}

}  // namespace rsmap
