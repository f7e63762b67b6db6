#include "vision/scenes/scene_store.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "vision/scenes/rays.hpp"

namespace rsmap::sensors {
namespace {

constexpr size_t kept_scores = 10;
constexpr double usual_view_rad = CV_PI / 3;
constexpr std::int64_t longest_wait_ns = 1'000'000'000;

void take_poses_from_scans(Database& database, std::int64_t map_id, std::vector<SceneFrame>& frames) {
  std::map<std::int64_t, Viewpoint> scans;
  for (const auto& [time_ns, x, y, yaw] : database.query<std::int64_t, double, double, double>(
           "SELECT time_ns, x, y, yaw FROM scan_pose WHERE map_id = ? AND time_ns IS NOT NULL", map_id)) {
    scans[time_ns] = {{x, y}, yaw};
  }
  for (SceneFrame& frame : frames) {
    if (frame.viewpoint || !frame.time_ns) continue;
    const auto wait_ns = [&](const auto& scan) { return std::abs(scan.first - *frame.time_ns); };
    const auto too_late = scans.upper_bound(*frame.time_ns + longest_wait_ns);
    const auto nearest =
        std::ranges::min_element(scans.lower_bound(*frame.time_ns - longest_wait_ns), too_late, {}, wait_ns);
    if (nearest != too_late) frame.viewpoint = nearest->second;
  }
}

void clear_scenes(Database& database, std::int64_t map_id) {
  for (const char* table : {"scene_ray", "scene_score"}) {
    database.execute(
        fmt::format("DELETE FROM {} WHERE frame_id IN (SELECT id FROM scene_frame WHERE map_id = ?)", table), map_id);
  }
  for (const char* table : {"scene_frame", "scene_cell", "scene_prior"}) {
    database.execute(fmt::format("DELETE FROM {} WHERE map_id = ?", table), map_id);
  }
}

}  // namespace

SceneScores best_scores(const SceneScores& scores, const SceneScores& prior) {
  std::vector<std::pair<std::string_view, double>> ranked(scores.begin(), scores.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string_view, double>::second);
  SceneScores best;
  size_t expected = 0;
  for (const auto& [category, p] : ranked) {
    const bool is_expected = prior.contains(std::string(category)) && ++expected <= kept_scores;
    if (p > 0 && (best.size() < kept_scores || is_expected)) best.emplace(category, std::min(p, 1.));
  }
  return best;
}

void store_scenes(Database& database, std::int64_t map_id, std::vector<SceneFrame> frames,
                  const SceneSettings& settings) {
  clear_scenes(database, map_id);
  for (const auto& [category, weight] : settings.prior) {
    database.execute("INSERT INTO scene_prior VALUES (?, ?, ?)", map_id, category, weight);
  }
  if (std::ranges::all_of(frames, [](const SceneFrame& frame) { return frame.time_ns.has_value(); })) {
    std::ranges::stable_sort(frames, {}, &SceneFrame::time_ns);
  }
  take_poses_from_scans(database, map_id, frames);

  SceneRays rays(database, map_id);
  Statement add_frame = database.prepare(
      "INSERT INTO scene_frame (map_id, image, time_ns, x, y, yaw, region_id) VALUES (?, ?, ?, ?, ?, ?, ?)");
  Statement add_score = database.prepare("INSERT INTO scene_score VALUES (?, ?, ?)");
  size_t astray = 0;
  for (const SceneFrame& frame : frames) {
    const std::optional<Viewpoint>& at = frame.viewpoint;
    const std::optional<int> region = at ? rays.region_at(at->position) : std::nullopt;
    add_frame.with(map_id, frame.image, frame.time_ns, nullptr, nullptr, nullptr, region);
    if (at) add_frame.bind(4, at->position.x).bind(5, at->position.y).bind(6, at->yaw);
    add_frame.finish();
    const std::int64_t id = database.last_insert_rowid();
    for (const auto& [category, p] : best_scores(frame.scores, settings.prior))
      add_score.with(id, category, p).finish();
    if (region) {
      rays.cast(id, *at, settings.view_rad.value_or(frame.view_rad.value_or(usual_view_rad)), settings.range_m);
    } else {
      ++astray;
    }
  }
  if (!rays.has_floor()) return;
  // A few are in doorways, or brush a wall.
  if (astray * 10 > frames.size()) {
    database.warn(fmt::format("{} of {} scene frames have no pose on the map's floor, so they colour none of it",
                              astray, frames.size()));
  }
  database.execute("INSERT OR IGNORE INTO category_request VALUES (?)", map_id);
}

}  // namespace rsmap::sensors
