#include "guest.hpp"
#include "host.hpp"
#include "sql/scalar_function.hpp"
#include "support/mistake.hpp"

namespace rsmap::extension {
namespace {

void load(sqlite3* handle) {
  const Connection connection(handle);
  if (!connection.texts("SELECT 1 FROM pragma_module_list WHERE name = 'rsmap_warnings'").empty()) return;
  const auto guest = std::make_shared<Guest>(handle);
  const auto call = [guest](const std::vector<Value>& arguments) { return guest->call(arguments); };
  // IMPORT and EXPORT touch files, which no view or trigger may bring about.
  if (register_scalar(connection, {"rsmap", -1, call, false}, SQLITE_DIRECTONLY) != SQLITE_OK)
    fail("cannot add the function rsmap: {}", sqlite3_errmsg(handle));
  register_warnings_table(handle, guest);
  guest->settle();
}

}  // namespace
}  // namespace rsmap::extension

extern "C" int sqlite3_rsmap_init(sqlite3* connection, char** error, const sqlite3_api_routines* routines) {
  *error = rsmap::extension::attach_to_host(routines);
  try {
    if (!*error) rsmap::extension::load(connection);
  } catch (const std::exception& failure) {
    *error = sqlite3_mprintf("%s", failure.what());
  }
  return *error ? SQLITE_ERROR : SQLITE_OK;
}
