#include "guest.hpp"

namespace rsmap::extension {
namespace {

struct WarningsTable : sqlite3_vtab {
  Guest* guest;
};

struct WarningsCursor : sqlite3_vtab_cursor {
  size_t row;
};

WarningsCursor& cursor_of(sqlite3_vtab_cursor* cursor) { return *static_cast<WarningsCursor*>(cursor); }
const Names& warnings_of(sqlite3_vtab_cursor* cursor) {
  return static_cast<WarningsTable*>(cursor->pVtab)->guest->warnings();
}

int connect(sqlite3* connection, void* owner, int /*count*/, const char* const* /*arguments*/, sqlite3_vtab** table,
            char** /*error*/) {
  Guest* guest = static_cast<std::shared_ptr<Guest>*>(owner)->get();
  if (const int status = sqlite3_declare_vtab(connection, "CREATE TABLE x (message TEXT)")) return status;
  *table = new (std::nothrow) WarningsTable{{}, guest};
  guest->set_connected(*table != nullptr);
  return *table ? SQLITE_OK : SQLITE_NOMEM;
}

int disconnect(sqlite3_vtab* table) {
  const std::unique_ptr<WarningsTable> owned(static_cast<WarningsTable*>(table));
  owned->guest->set_connected(false);
  return SQLITE_OK;
}

int open_cursor(sqlite3_vtab* /*table*/, sqlite3_vtab_cursor** cursor) {
  *cursor = new (std::nothrow) WarningsCursor{};
  return *cursor ? SQLITE_OK : SQLITE_NOMEM;
}

int read_message(sqlite3_vtab_cursor* cursor, sqlite3_context* context, int /*column*/) {
  // A call of rsmap() amid the query may have left fewer.
  if (const size_t row = cursor_of(cursor).row; row < warnings_of(cursor).size())
    sqlite3_result_text(context, warnings_of(cursor)[row].c_str(), -1, SQLITE_TRANSIENT);
  return SQLITE_OK;
}

constexpr sqlite3_module callbacks{
    .xConnect = connect,
    .xBestIndex = [](sqlite3_vtab*, sqlite3_index_info*) { return SQLITE_OK; },
    .xDisconnect = disconnect,
    .xOpen = open_cursor,
    .xClose = [](sqlite3_vtab_cursor* cursor) { return delete &cursor_of(cursor), SQLITE_OK; },
    .xFilter = [](sqlite3_vtab_cursor* cursor, int, const char*, int,
                  sqlite3_value**) { return cursor_of(cursor).row = 0, SQLITE_OK; },
    .xNext = [](sqlite3_vtab_cursor* cursor) { return ++cursor_of(cursor).row, SQLITE_OK; },
    .xEof = [](sqlite3_vtab_cursor* cursor) { return cursor_of(cursor).row >= warnings_of(cursor).size() ? 1 : 0; },
    .xColumn = read_message,
    .xRowid = [](sqlite3_vtab_cursor* cursor,
                 sqlite3_int64* rowid) { return *rowid = static_cast<int>(cursor_of(cursor).row) + 1, SQLITE_OK; },
};

}  // namespace

void register_warnings_table(sqlite3* connection, const std::shared_ptr<Guest>& guest) {
  sqlite3_create_module_v2(connection, "rsmap_warnings", &callbacks, new std::shared_ptr<Guest>(guest),
                           [](void* owner) { delete static_cast<std::shared_ptr<Guest>*>(owner); });
}

}  // namespace rsmap::extension
