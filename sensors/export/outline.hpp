#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "grid/occupancy_grid.hpp"

namespace rsmap::sensors {

/// Corners of cells; (x, y) is the top-left corner of that cell. The first is not repeated at the end.
using CellRing = std::vector<cv::Point>;
/// The outer ring, anticlockwise as seen on the map, and then its holes, clockwise.
using CellPolygon = std::vector<CellRing>;
using Outline = std::vector<CellPolygon>;

/// The exact border of the non-zero cells, moved by `offset`. No ring touches itself, and cells that meet only at a
/// corner are different polygons, so the result is a valid OGC MultiPolygon.
Outline trace_outline(const cv::Mat1b& mask, cv::Point offset);

inline cv::Point2d corner_in_map(const OccupancyGrid& grid, cv::Point corner) {
  return grid.to_map({corner.x - 0.5, corner.y - 0.5});
}

/// A GeoJSON MultiPolygon in the map's frame.
std::string outline_geojson(const Outline& outline, const OccupancyGrid& grid);

}  // namespace rsmap::sensors
