#pragma once

#include <opencv2/core/affine.hpp>

#include "random.hpp"
#include "streets/street_scene.hpp"
#include "vision/cameras/detections.hpp"

namespace rsmap::simulator {

struct Photograph {
  cv::Mat3b colours;
  /// For each pixel, an index into StreetScene::things, or -1.
  cv::Mat1i things;
};

/// The scene in random paint, season, light and exposure, so that no colour belongs to one class.
Photograph photograph(StreetScene scene, const sensors::Lens& lens, const cv::Affine3d& pose, Random& random);

/// What a middling detector might report: it misses small things, draws loose boxes, and raises false alarms.
std::vector<sensors::Detection> imitate_detector(const StreetScene& scene, const cv::Mat1i& things, Random& random);

}  // namespace rsmap::simulator
