#include <rsmap/error.hpp>
#include <rsmap/sensors.hpp>

#include "import/importers.hpp"
#include "import/job.hpp"
#include "store/schema.hpp"

namespace rsmap {
namespace {

void refuse_taken_name(const sensors::ImportJob& job) {
  if (job.number("replace") == 1 || !sensors::makes_map(job.request)) return;
  sensors::create_schema(job.database);
  const std::string& name = job.request.name;
  if (!job.database.prepare("SELECT 1 FROM map WHERE name = ?").with(name).step()) return;
  throw Error("there is a map called " + name + " already: name another with INTO, or add WITH (replace = 1)");
}

Result import_map(Database& database, const Import& import) {
  sensors::ImportJob job{database, import};
  // Every ROS 2 bag has a metadata.yaml.
  if (import.name == "metadata" && import.path.ends_with("metadata.yaml")) {
    job.request.name = sensors::map_name_for(import.path);
  }
  refuse_taken_name(job);
  sensors::run_import(job);
  return database.execute("SELECT ?1 AS map_id, count(*) AS primitives FROM primitive WHERE map_id = ?1", job.map_id);
}

}  // namespace

Reader sensor_reader() { return sensors::describe_reader(import_map); }

}  // namespace rsmap
