#pragma once

#include <map>
#include <optional>
#include <rsmap/database.hpp>

#include "export/outline.hpp"

namespace rsmap::sensors {

/// What places, connectors and objects have in common.
struct Thing {
  std::int64_t id = 0;
  std::string type;
  /// Empty unless its table has a column `name`.
  std::optional<std::string> name;
  std::optional<double> type_p;
  cv::Point2d position_m;

  /// Its name, or else "room 7".
  [[nodiscard]] std::string title() const { return name.value_or(type + " " + std::to_string(id)); }
};

struct ScenePlace : Thing {
  double area_m2 = 0;
  /// Bounds its cells.
  cv::Rect box;
  Outline outline;
  /// As 0xRRGGBB.
  int colour = 0;
};

struct SceneObject : Thing {
  std::optional<std::int64_t> place;
  std::optional<double> yaw;
  std::optional<double> width_m;
  /// Whether a connector stands for it, as for a door.
  bool connects = false;
  /// As seen from above; often empty.
  Polygons outline;
  std::optional<double> height_m;
  int colour = 0;
  /// Whether the legend tells its type.
  bool is_in_legend = false;
};

/// The way of something that moved. Its position is the last one.
struct SceneTrack : Thing {
  std::vector<cv::Point2d> path_m;
  std::vector<double> times_s;
};

struct SceneConnector : Thing {
  std::int64_t place1 = 0;
  std::int64_t place2 = 0;
  std::optional<std::int64_t> object;
  std::optional<double> yaw;
  double width_m = 0;
};

constexpr int unchosen_place = -1;

/// A stored map as every export sees it: the chosen places, and the connectors and objects that touch them.
struct Scene {
  std::int64_t map_id = 0;
  std::string name;
  std::string frame;
  bool is_outdoor = false;
  /// Its own, or else a view of its clouds from above.
  OccupancyGrid grid;
  /// The part of the grid that is worth drawing.
  cv::Rect window;
  /// Each cell's place id, or `unchosen_place`, or 0.
  cv::Mat1i labels;
  std::map<std::int64_t, ScenePlace> places;
  std::vector<SceneConnector> connectors;
  std::vector<SceneObject> objects;
  std::vector<SceneTrack> tracks;
};

/// `where` is a condition on place_overview, or empty.
Scene read_scene(Database& database, std::int64_t map_id, const std::string& where);

/// The ends of something `width_m` long that lies along `yaw`.
inline std::pair<cv::Point2d, cv::Point2d> ends_of(const Thing& thing, double width_m, double yaw) {
  const cv::Point2d half = OccupancyGrid::rotated({width_m / 2, 0}, yaw);
  return {thing.position_m - half, thing.position_m + half};
}

/// The track's path, and then the two barbs of an arrow at its end, as straight lines.
std::vector<std::pair<cv::Point2d, cv::Point2d>> arrow_of(const SceneTrack& track, double barb_m);

}  // namespace rsmap::sensors
