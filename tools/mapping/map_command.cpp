#include "map_command.hpp"

#include <fmt/core.h>

#include <rsmap/sensors.hpp>

#include "export/pending_export.hpp"
#include "sensor_file.hpp"
#include "store/schema.hpp"
#include "store/store.hpp"

namespace rsmap::mapping {
namespace {

namespace fs = std::filesystem;
using sensors::WrongCall;

void warn(const std::string& message) { fmt::print(stderr, "warning: {}\n", message); }

std::vector<sensors::ExportTarget> targets_of(const Request& request) {
  std::vector<sensors::ExportTarget> targets(request.exports.begin(), request.exports.end());
  if (!request.picture.empty()) targets.emplace_back(request.picture, "png");
  if (!request.labels.empty()) targets.emplace_back(request.labels, "labels");
  if (targets.empty() && !request.where.empty()) throw WrongCall("--where chooses the places of an --export");
  return targets;
}

std::vector<fs::path> inputs_of(const Request& request, const sensors::Recording& recording) {
  std::vector<fs::path> inputs = recording.files;
  if (!request.model.empty()) inputs.emplace_back(request.model);
  for (const fs::path& input : inputs) {
    if (fs::weakly_canonical(input) != fs::weakly_canonical(fs::absolute(request.database))) continue;
    throw WrongCall(fmt::format("{} would be overwritten: each output needs a file of its own", request.database));
  }
  return inputs;
}

/// One that no map has, since replacing a map loses its edits.
std::string default_name(Database& database, const std::string& stem) {
  Statement taken = database.prepare("SELECT 1 FROM map WHERE name = ?");
  std::string name = stem;
  for (int copy = 2; taken.with(name).step(); ++copy) name = fmt::format("{}-{}", stem, copy);
  return name;
}

std::string summary(Database& database, std::int64_t map_id) {
  Statement counts = database.prepare(R"(
    SELECT group_concat(count || ' ' || type || iif(count = 1, '', 's'), ', ') FROM (
      SELECT * FROM (SELECT count(*) AS count, type FROM inferred_place WHERE map_id = ?1 GROUP BY type ORDER BY 1 DESC)
      UNION ALL SELECT count(*), type FROM connector WHERE map_id = ?1 GROUP BY type))");
  counts.with(map_id).step();
  return counts.is_null(0) ? "no places" : counts.text(0);
}

void map_into_database(const Request& request, const sensors::Recording& recording,
                       const std::vector<sensors::ExportTarget>& targets) {
  const std::vector<fs::path> inputs = inputs_of(request, recording);
  Database database(request.database);
  database.on_warning(warn);
  // Closing the database before COMMIT rolls everything back.
  database.execute("BEGIN IMMEDIATE");
  sensors::create_schema(database);
  const fs::path source = fs::canonical(request.input);
  const std::string name =
      request.name.empty() ? default_name(database, sensors::map_name_for(request.input)) : request.name;
  const std::int64_t map_id = sensors::store_recording(database, name, source.string(), recording);
  find_places(database, map_id, request.model);

  sensors::PendingExport exports(database, map_id, targets, request.where, inputs);
  const std::string found = summary(database, map_id);
  database.execute("COMMIT");
  exports.publish();
  fmt::print("{}: map {} '{}' has {}\n", request.database, map_id, name, found);
}

}  // namespace

void run_map_command(const Request& request) {
  if (request.database.empty()) throw WrongCall("-o needs the path of a database");
  const std::vector<sensors::ExportTarget> targets = targets_of(request);
  const sensors::Recording recording =
      sensors::read_sensor_file(request.input, {request.resolution_m, request.topic}, warn);
  const bool existed = fs::exists(fs::symlink_status(request.database));
  try {
    map_into_database(request, recording, targets);
  } catch (...) {
    // After the rollback a new database is empty, unless another run has filled it meanwhile.
    std::error_code ignored;
    if (!existed && fs::file_size(request.database, ignored) == 0) fs::remove(request.database, ignored);
    throw;
  }
}

}  // namespace rsmap::mapping
