#include <rsmap/error.hpp>
#include <rsmap/sensors.hpp>

#include "formats.hpp"
#include "sensor_file.hpp"
#include "store/schema.hpp"

namespace rsmap {
namespace {

std::optional<double> resolution_option(const Import& import) {
  const auto option = import.options.find("resolution");
  if (option == import.options.end()) return {};
  if (const auto* real = std::get_if<double>(&option->second)) return *real;
  if (const auto* integer = std::get_if<std::int64_t>(&option->second)) return static_cast<double>(*integer);
  throw Error("resolution must be a number of metres a pixel, such as 0.05");
}

std::string topic_option(const Import& import) {
  const auto option = import.options.find("topic");
  if (option == import.options.end()) return {};
  if (const auto* text = std::get_if<std::string>(&option->second)) return *text;
  throw Error("topic must be a name in quotes, such as '/scan'");
}

void refuse_taken_name(Database& database, const Import& import, const std::string& name) {
  const auto replace = import.options.find("replace");
  if (replace != import.options.end() && replace->second == Value(std::int64_t{1})) return;
  sensors::create_schema(database);
  if (!database.prepare("SELECT 1 FROM map WHERE name = ?").with(name).step()) return;
  throw Error("there is a map called " + name + " already: name another with INTO, or add WITH (replace = 1)");
}

Result import_map(Database& database, const Import& import) {
  const sensors::Recording recording =
      sensors::read_sensor_file(import.path, {resolution_option(import), topic_option(import)},
                                [&](const std::string& message) { database.warn(message); });
  // Every ROS 2 bag has a metadata.yaml.
  const bool is_unnamed = import.name == "metadata" && import.path.ends_with("metadata.yaml");
  const std::string name = is_unnamed ? sensors::map_name_for(import.path) : import.name;
  refuse_taken_name(database, import, name);
  const std::int64_t map_id = sensors::store_recording(database, name, import.path, recording);
  Statement count = database.prepare("SELECT count(*) FROM primitive WHERE map_id = ?");
  count.with(map_id).step();
  return {{"map_id", "primitives"}, {{map_id, count.value(0)}}};
}

}  // namespace

Reader sensor_reader() { return sensors::describe_reader(import_map); }

}  // namespace rsmap
