#include <fmt/os.h>

#include <opencv2/imgproc.hpp>

#include "echo_truth.hpp"
#include "in_parallel.hpp"
#include "models/model_file.hpp"
#include "scans/beam_tally.hpp"
#include "scenario.hpp"
#include "store/scans.hpp"
#include "store/store.hpp"

namespace rsmap::simulator {
namespace {

constexpr int walls_step = 30;

struct Survey {
  std::vector<TracedScan> traced;
  /// It has no scans if only the grid was kept.
  sensors::Recording recording;
};

/// Makes the grid a clean plan, in which all doors stand as they were at first.
void draw_plan(const Interior& interior, sensors::OccupancyGrid& grid) {
  const auto fill = [&](const std::vector<cv::Point2f>& outline, uchar value) {
    std::vector<cv::Point> pixels(outline.size());
    std::ranges::transform(outline, pixels.begin(), [&](cv::Point2f corner) { return grid.to_pixel(corner) * 16; });
    cv::fillPoly(grid.cells, pixels, value, cv::LINE_8, 4);
  };
  grid.cells = sensors::unknown_cell;
  for (const std::vector<cv::Point2f>& floor : interior.floors) fill(floor, sensors::free_cell);
  for (const Upright& solid : interior.solids) {
    if (solid.present_from == 0) fill(solid.outline, sensors::occupied_cell);
  }
}

/// Of eight maps, five keep their scans, two are a robot's grid alone, and one is a drawn plan.
Survey survey(std::uint64_t seed) {
  Random random(seed);
  const bool has_scans = seed % 8 < 5;
  const bool is_drawn = seed % 8 == 7;
  Interior interior;
  while (interior.tour.size() < 40) interior = make_interior(is_drawn, random);
  Survey made{take_scans(interior, random)};
  sensors::Recording& recording = made.recording;
  for (const TracedScan& traced : made.traced) recording.scans.push_back(traced.scan);
  recording.grid =
      grid_of_scans(recording.scans, has_scans || random.chance(0.5F) ? 0.05 : random.log_between(0.03F, 0.11F));
  if (is_drawn) draw_plan(interior, recording.grid);
  if (!has_scans) recording.scans.clear();
  return made;
}

void write_log(const std::filesystem::path& folder, std::uint64_t seed) {
  fmt::ostream log = fmt::output_file((folder / "building.log").string());
  double time_s = 0;
  for (const TracedScan& traced : survey(seed).traced) {
    constexpr float miss_m = 80;
    const sensors::Scan& scan = traced.scan;
    log.print("ROBOTLASER1 0 {:.6f} {:.6f} {:.8f} {} 0.01 0 {}", scan.first_angle, -2 * scan.first_angle,
              scan.angle_step, miss_m, scan.beams());
    for (const float range_m : scan.ranges_m) log.print(" {:.3f}", std::isnan(range_m) ? miss_m : range_m);
    // The laser's pose is corrected, so it differs from the robot's odometry, which stays at zero.
    log.print(" 0 {0:.4f} {1:.4f} {2:.5f} 0 0 0 0 0 0 0 0 {3} simulator {3}\n", scan.position.x, scan.position.y,
              scan.yaw, time_s += 0.5);
  }
}

/// The model of walls reads the places, so it has to learn from those that the earlier models find.
void run_earlier_models(Database& database, std::int64_t some_map) {
  for (const sensors::ModelFile& model : sensors::ModelFile::shipped()) {
    if (model.step() >= walls_step || !model.applies_to(database, some_map)) continue;
    model.define(database);
    model.run_procedure(database);
  }
}

void add_surveys(Database& database, std::uint64_t first_seed, int count) {
  database.execute("DELETE FROM map_in_hand");
  std::int64_t map_id = 0;
  make_in_parallel(first_seed, count, survey, [&](std::uint64_t seed, const Survey& made) {
    const sensors::Recording& recording = made.recording;
    map_id = store_grid(database, fmt::format("scanned {}", seed), "rsmap-simulate", recording.grid);
    recording.scans.empty() ? store_outline(database, map_id, recording.grid)
                            : store_scans(database, map_id, recording);
    annotate_shapes(database, map_id, made.traced);
    database.execute("INSERT INTO map_in_hand (map_id) VALUES (?)", map_id);
  });
  run_earlier_models(database, map_id);
}

const Scenario scans("scans", "laser scans of walls, doors, furniture and people", write_log, add_surveys);

}  // namespace
}  // namespace rsmap::simulator
