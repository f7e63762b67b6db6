#include "streets/street_scene.hpp"

#include <algorithm>
#include <array>

namespace rsmap::simulator {

const char* name_of(StreetClass type) {
  constexpr std::array names{"ground", "building", "fence", "car",  "person", "trunk",
                             "crown",  "bush",     "pole",  "sign", "clutter"};
  return names.at(static_cast<size_t>(type));
}

const char* name_of(StreetZone zone) {
  constexpr std::array names{"green", "pavement", "parking", "street"};
  return names.at(static_cast<size_t>(zone));
}

StreetZone StreetGround::zone_at(cv::Point2f at) const {
  const auto cell = [&](float metres) {
    return std::clamp(static_cast<int>((metres + half_side_m) / zone_cell_m), 0, zones.rows - 1);
  };
  return static_cast<StreetZone>(zones(cell(at.y), cell(at.x)));
}

float StreetGround::height_at(cv::Point2f at) const {
  const auto cells = [&](float metres) {
    return std::clamp((metres + half_side_m) / height_cell_m, 0.F, static_cast<float>(heights.rows) - 1.001F);
  };
  const float x = cells(at.x);
  const float y = cells(at.y);
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const auto along = [&](const float* line) { return line[column] + (x - column) * (line[column + 1] - line[column]); };
  const float below = along(heights[row]);
  return below + (y - row) * (along(heights[row + 1]) - below) + (zone_at(at) <= StreetZone::pavement ? kerb_m : 0);
}

cv::Point2f StreetLine::at(float along_m, float left_m) const {
  const float half_turn = curvature_per_m * along_m / 2;
  const float chord_m = half_turn == 0 ? along_m : along_m * std::sin(half_turn) / half_turn;
  const float there = heading_at(along_m);
  return origin + chord_m * cv::Point2f(std::cos(heading + half_turn), std::sin(heading + half_turn)) +
         left_m * cv::Point2f(-std::sin(there), std::cos(there));
}

}  // namespace rsmap::simulator
