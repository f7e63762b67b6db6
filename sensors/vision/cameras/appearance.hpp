#pragma once

#include <map>

#include "vision/cameras/sight.hpp"

namespace rsmap::sensors {

/// A row of `appearance`.
struct Appearance {
  int frames = 0;
  std::int64_t pixels = 0;
  std::int64_t frame_id = 0;
  cv::Point2f middle;
  /// Red, green and blue.
  std::vector<float> mean = std::vector<float>(3);
  std::vector<float> colours = std::vector<float>(16);
  std::vector<float> texture = std::vector<float>(12);
  std::vector<float> sift = std::vector<float>(128);
  std::vector<float> haar = std::vector<float>(10);

  /// Takes in another view of the same primitive, weighted by its pixels.
  void merge(const Appearance& other);
};

/// By primitive.
using Appearances = std::map<std::int64_t, Appearance>;

/// How the primitives look in one image. `seen` is as visible_points() gives it.
Appearances appearances_in(const cv::Mat3b& image, const std::vector<SeenPoint>& seen, double focal_length_px);

/// Merges them with the rows that are there.
void store_appearances(Database& database, std::int64_t map_id, Appearances& appearances);

}  // namespace rsmap::sensors
