#include <rsmap/error.hpp>
#include <rsmap/sensors.hpp>

#include "grid/read.hpp"
#include "store/schema.hpp"
#include "store/store.hpp"

namespace rsmap {
namespace {

std::optional<double> resolution_option(const Import& import) {
  const auto option = import.options.find("resolution");
  if (option == import.options.end()) return {};
  if (const auto* real = std::get_if<double>(&option->second)) return *real;
  if (const auto* integer = std::get_if<std::int64_t>(&option->second)) return static_cast<double>(*integer);
  throw Error("resolution must be a number of metres a pixel, such as 0.05");
}

void refuse_taken_name(Database& database, const Import& import) {
  const auto replace = import.options.find("replace");
  if (replace != import.options.end() && replace->second == Value(std::int64_t{1})) return;
  sensors::create_schema(database);
  if (!database.prepare("SELECT 1 FROM map WHERE name = ?").with(import.name).step()) return;
  throw Error("there is a map called " + import.name + " already: name another with INTO, or add WITH (replace = 1)");
}

Result import_grid(Database& database, const Import& import) {
  const sensors::OccupancyGrid grid =
      sensors::read_grid(import.path, resolution_option(import), [&](const std::string& message) {
        database.warn(message);
      }).grid;
  refuse_taken_name(database, import);
  const std::int64_t map_id = sensors::store_grid(database, import.name, import.path, grid);
  Statement count = database.prepare("SELECT count(*) FROM primitive WHERE map_id = ?");
  count.with(map_id).step();
  return {{"map_id", "primitives"}, {{map_id, count.value(0)}}};
}

}  // namespace

Reader grid_reader() { return {{".yaml", ".yml", ".png", ".pgm"}, {"resolution", "replace"}, import_grid}; }

}  // namespace rsmap
