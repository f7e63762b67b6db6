#include "store/schema.hpp"

#include <fmt/core.h>

namespace rsmap::sensors {

void create_schema(Database& database) {
  database.run({
#include "schema.sql.inc"
      , "schema.sql"});
}

void delete_map(Database& database, std::int64_t map_id) {
  // Foreign keys cannot be switched on inside the caller's transaction, so the cascade is spelt out.
  database.execute(fmt::format(R"(
    DELETE FROM annotation WHERE primitive_id IN (SELECT id FROM primitive WHERE map_id = {0});
    DELETE FROM scan_line_end WHERE line_id IN (SELECT id FROM scan_line WHERE map_id = {0});
    DELETE FROM shared_wall WHERE region1 IN (SELECT id FROM region WHERE map_id = {0});
    DELETE FROM sight WHERE region1 IN (SELECT id FROM region WHERE map_id = {0});
    DELETE FROM passage_side WHERE passage_id IN (SELECT id FROM passage WHERE map_id = {0});
    DELETE FROM passage_jamb WHERE passage_id IN (SELECT id FROM passage WHERE map_id = {0});)",
                               map_id));
  for (const char* table : {"scan_line", "scan_circle", "scan_point", "scan_pose", "passage", "region", "primitive",
                            "connector", "object", "place", "grid"}) {
    database.execute(fmt::format("DELETE FROM {} WHERE map_id = {}", table, map_id));
  }
  // These exist only once a model has run.
  const Result snapshots = database.execute(
      "SELECT name FROM sqlite_schema WHERE name IN ('inferred_place', 'inferred_region', 'inferred_passage', "
      "'place_outline', 'place_reason')");
  for (const auto& row : snapshots.rows) {
    database.execute(fmt::format("DELETE FROM {} WHERE map_id = {}", std::get<std::string>(row[0]), map_id));
  }
  database.prepare("DELETE FROM map WHERE id = ?").with(map_id).finish();
}

}  // namespace rsmap::sensors
