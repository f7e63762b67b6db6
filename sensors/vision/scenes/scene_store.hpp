#pragma once

#include <rsmap/database.hpp>

#include "vision/scenes/scene_frame.hpp"

namespace rsmap::sensors {

struct SceneSettings {
  /// Weights of the expected categories. Empty if all are alike.
  SceneScores prior;
  /// Overrides the frames' own.
  std::optional<double> view_rad;
  double range_m = 5;
};

/// The few scores that are worth keeping: the best, and the best of those that are expected.
SceneScores best_scores(const SceneScores& scores, const SceneScores& prior);

/// Replaces the map's rows in the scene_ tables. A frame with a time and no pose takes that of the nearest scan.
void store_scenes(Database& database, std::int64_t map_id, std::vector<SceneFrame> frames,
                  const SceneSettings& settings);

}  // namespace rsmap::sensors
