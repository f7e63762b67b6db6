#include "catalog/format.hpp"

#include <rsmap/database.hpp>

#include "sql/table.hpp"
#include "support/mistake.hpp"

namespace rsmap {

const char* version() { return RSMAP_VERSION; }

void stamp_format(const Connection& connection) {
  constexpr int application_id = 0x52534D50;  // "RSMP"
  if (has_table(connection, "rs_format")) return;
  connection.execute("CREATE TABLE main.rs_format (version INTEGER NOT NULL, written_by TEXT NOT NULL)");
  connection.execute("INSERT INTO main.rs_format VALUES (?, ?)",
                     {std::int64_t{format_version}, std::string("rsmap ") + version()});
  if (!connection.is_borrowed() && connection.texts("PRAGMA main.application_id") == Names{"0"})
    connection.execute(fmt::format("PRAGMA main.application_id = {}", application_id));
}

void refuse_newer_format(const Connection& connection) {
  if (!has_table(connection, "rs_format")) return;
  Query newer = connection.prepare("SELECT version, written_by FROM main.rs_format WHERE version > ?");
  if (!newer.with({std::int64_t{format_version}}).step()) return;
  const char* path = sqlite3_db_filename(connection.handle(), "main");
  fail("'{}' has format {}, written by {}; this is rsmap {}, which reads formats up to {}. Install a newer rsmap",
       path && *path ? path : ":memory:", newer.text(0), newer.text(1), version(), format_version);
}

}  // namespace rsmap
