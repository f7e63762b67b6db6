#include "store/schema.hpp"

#include <fmt/core.h>

#include "corrections/corrections.hpp"
#include "models/shipped.hpp"

namespace rsmap::sensors {
namespace {

/// Deletes the rows that meet `condition`, after those that refer to them.
void delete_with_dependants(Database& database, const std::string& table, const std::string& condition, int depth) {
  constexpr int deepest = 6;
  const auto keys = database.query<std::string, std::string, std::string, std::string>(R"(
    SELECT format('"%w"', t.name), format('"%w"', k."from"), format('"%w"', coalesce(k."to", 'rowid')), k.on_delete
    FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
    WHERE t.type = 'table' AND t.sql LIKE '%REFERENCES%' AND format('"%w"', k."table") = ? COLLATE NOCASE
      AND k.on_delete IN ('CASCADE', 'SET NULL'))",
                                                                                       table);
  for (const auto& [child, from, to, action] : keys) {
    const std::string refers = fmt::format("{} IN (SELECT {} FROM {} WHERE {})", from, to, table, condition);
    if (action == "SET NULL") {
      database.execute(fmt::format("UPDATE {} SET {} = NULL WHERE {}", child, from, refers));
    } else if (depth < deepest && database.prepare(fmt::format("SELECT 1 FROM {} WHERE {}", child, refers)).step()) {
      delete_with_dependants(database, child, refers, depth + 1);
    }
  }
  database.execute(fmt::format("DELETE FROM {} WHERE {}", table, condition));
}

}  // namespace

void create_schema(Database& database) {
  for (const auto& [name, text] : shipped_files()) {
    if (name.starts_with("schema/") && !name.ends_with("views.sql")) database.run({text, std::string(name)});
  }
}

void delete_map(Database& database, std::int64_t map_id) {
  // The connection may not enforce foreign keys, so their actions are carried out here.
  delete_with_dependants(database, "\"map\"", fmt::format("id = {}", map_id), 0);
  const auto snapshots = database.query<std::string>(R"(
    SELECT format('"%w"', 'inferred_' || t.name) FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
    WHERE t.type = 'table' AND k."table" = 'map'
      AND EXISTS (SELECT 1 FROM pragma_table_info('inferred_' || t.name) WHERE name = 'map_id'))");
  for (const auto& [table] : snapshots) database.execute(fmt::format("DELETE FROM {} WHERE map_id = ?", table), map_id);
}

std::int64_t add_map(Database& database, const std::string& name, const std::string& source) {
  const auto [id, is_taken] =
      database
          .query<std::int64_t, int>(
              "SELECT coalesce(taken, max(id) + 1, 1), taken NOTNULL FROM (SELECT (SELECT id FROM map WHERE name = ?) "
              "AS taken) LEFT JOIN map",
              name)
          .at(0);
  // Rows may also be left from a map that was deleted while foreign keys were off.
  if (is_taken || database.prepare("SELECT 1 FROM primitive WHERE map_id = ?").with(id).step()) {
    database.execute("INSERT OR IGNORE INTO map (id, name) VALUES (?, ?)", id, name);
    (is_taken ? delete_map_but_corrections : delete_map)(database, id);
  }
  database.execute("INSERT INTO map (id, name, source) VALUES (?, ?, ?)", id, name, source);
  return id;
}

}  // namespace rsmap::sensors
