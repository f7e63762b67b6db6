#pragma once

#include <sqlite3.h>

namespace rsmap::extension {

/// Makes every sqlite3_* function in this library that of the host's SQLite. Returns why it cannot, in memory from the
/// host's allocator; or null.
char* attach_to_host(const sqlite3_api_routines* routines);

}  // namespace rsmap::extension
