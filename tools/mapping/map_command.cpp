#include "map_command.hpp"

#include <fmt/core.h>

#include <list>
#include <rsmap/sensors.hpp>
#include <set>

#include "pending_image.hpp"
#include "picture.hpp"
#include "sensor_file.hpp"
#include "store/schema.hpp"
#include "store/store.hpp"

namespace rsmap::mapping {
namespace {

namespace fs = std::filesystem;

void warn(const std::string& message) { fmt::print(stderr, "warning: {}\n", message); }

void refuse_overwriting(const Request& request, const std::vector<fs::path>& inputs) {
  std::set<fs::path> used;
  for (const fs::path& input : inputs) used.insert(fs::weakly_canonical(input));
  if (!request.model.empty()) used.insert(fs::weakly_canonical(request.model));
  for (const std::string& output : {request.database, request.picture, request.labels}) {
    if (!output.empty() && !used.insert(fs::weakly_canonical(fs::absolute(output))).second) {
      throw WrongCall(fmt::format("{} would be overwritten: each output needs a file of its own", output));
    }
  }
}

/// One that no map has, since replacing a map loses its edits.
std::string default_name(Database& database, const std::string& stem) {
  Statement taken = database.prepare("SELECT 1 FROM map WHERE name = ?");
  std::string name = stem;
  for (int copy = 2; taken.with(name).step(); ++copy) name = fmt::format("{}-{}", stem, copy);
  return name;
}

cv::Mat1w as_label_image(const cv::Mat1i& places) {
  if (!cv::checkRange(places, true, nullptr, 0, 65536)) {
    throw Error("this database's place ids have outgrown the 16 bits of --labels: map into a new database");
  }
  cv::Mat1w labels;
  places.convertTo(labels, CV_16U);
  return labels;
}

std::string summary(Database& database, std::int64_t map_id) {
  Statement counts = database.prepare(R"(
    SELECT group_concat(count || ' ' || type || iif(count = 1, '', 's'), ', ') FROM (
      SELECT * FROM (SELECT count(*) AS count, type FROM inferred_place WHERE map_id = ?1 GROUP BY type ORDER BY 1 DESC)
      UNION ALL SELECT count(*), type FROM connector WHERE map_id = ?1 GROUP BY type))");
  counts.with(map_id).step();
  return counts.is_null(0) ? "no places" : counts.text(0);
}

void map_into_database(const Request& request, const sensors::Recording& recording) {
  const sensors::OccupancyGrid& grid = recording.grid;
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

  std::list<PendingImage> images;
  if (!request.labels.empty() || !request.picture.empty()) {
    const cv::Mat1i places = sensors::paint_regions(database, map_id, grid.cells.size(), "place_id");
    if (!request.labels.empty()) images.emplace_back(request.labels, as_label_image(places));
    if (!request.picture.empty()) images.emplace_back(request.picture, draw_picture(database, map_id, grid, places));
  }
  const std::string found = summary(database, map_id);
  database.execute("COMMIT");
  for (PendingImage& image : images) image.publish();
  fmt::print("{}: map {} '{}' has {}\n", request.database, map_id, name, found);
}

}  // namespace

void run_map_command(const Request& request) {
  if (request.database.empty()) throw WrongCall("-o needs the path of a database");
  const sensors::Recording recording =
      sensors::read_sensor_file(request.input, {request.resolution_m, request.topic}, warn);
  refuse_overwriting(request, recording.files);
  const bool existed = fs::exists(fs::symlink_status(request.database));
  try {
    map_into_database(request, recording);
  } catch (...) {
    // After the rollback a new database is empty, unless another run has filled it meanwhile.
    std::error_code ignored;
    if (!existed && fs::file_size(request.database, ignored) == 0) fs::remove(request.database, ignored);
    throw;
  }
}

}  // namespace rsmap::mapping
