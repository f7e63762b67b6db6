#include "map_command.hpp"

#include <fmt/core.h>

#include <rsmap/sensors.hpp>

#include "export/pending_export.hpp"

#include "import/job.hpp"
#include "store/schema.hpp"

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

void refuse_overwriting(const Request& request, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (input.empty() ||
        fs::weakly_canonical(fs::absolute(input)) != fs::weakly_canonical(fs::absolute(request.database)))
      continue;
    throw WrongCall(fmt::format("{} would be overwritten: each output needs a file of its own", request.database));
  }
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
      SELECT * FROM (SELECT count(*) AS count, t.type FROM place JOIN typed_place t USING (id)
                     WHERE map_id = ?1 GROUP BY 2 ORDER BY 1 DESC)
      UNION ALL SELECT count(*), type FROM connector WHERE map_id = ?1 GROUP BY type))");
  counts.with(map_id).step();
  return counts.is_null(0) ? "no places" : counts.text(0);
}

void map_into_database(const Request& request, const std::vector<sensors::ExportTarget>& targets) {
  Database database(request.database);
  database.on_warning(warn);
  // Closing the database before COMMIT rolls everything back.
  database.execute("BEGIN IMMEDIATE");
  sensors::create_schema(database);
  const std::string name =
      request.name.empty() ? default_name(database, sensors::map_name_for(request.input)) : request.name;
  sensors::ImportJob job{database, {request.input, name, request.import_options}};
  sensors::run_import(job);
  if (!request.model.empty()) job.files.emplace_back(request.model);
  refuse_overwriting(request, job.files);
  const std::int64_t map_id = job.map_id;
  find_places(database, map_id, request.model);

  sensors::PendingExport exports(database, map_id, targets, request.where, job.files);
  const std::string found = summary(database, map_id);
  database.execute("COMMIT");
  exports.publish();
  fmt::print("{}: map {} '{}' has {}\n", request.database, map_id, name, found);
}

}  // namespace

void run_map_command(const Request& request) {
  if (request.database.empty()) throw WrongCall("-o needs the path of a database");
  const std::vector<sensors::ExportTarget> targets = targets_of(request);
  refuse_overwriting(request, {request.input, request.model});
  if (!sensors::makes_map({request.input, "", request.import_options})) {
    throw WrongCall(fmt::format("{} only adds to a map: give it as an option, or IMPORT it", request.input));
  }
  const bool existed = fs::exists(fs::symlink_status(request.database));
  try {
    map_into_database(request, targets);
  } catch (...) {
    // After the rollback a new database is empty, unless another run has filled it meanwhile.
    std::error_code ignored;
    if (!existed && fs::file_size(request.database, ignored) == 0) fs::remove(request.database, ignored);
    throw;
  }
}

}  // namespace rsmap::mapping
