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

/// The same in metres, in the map's frame.
using Ring = std::vector<cv::Point2d>;
using Polygons = std::vector<std::vector<Ring>>;

Polygons polygons_of(const Outline& outline, const OccupancyGrid& grid);

/// The least and the greatest coordinates.
std::pair<cv::Point2d, cv::Point2d> bounds_of(const std::vector<cv::Point2d>& points);

/// A GeoJSON MultiPolygon.
std::string polygons_geojson(const Polygons& polygons);
inline std::string outline_geojson(const Outline& outline, const OccupancyGrid& grid) {
  return polygons_geojson(polygons_of(outline, grid));
}

}  // namespace rsmap::sensors
