#pragma once

#include <rsmap/database.hpp>

#include "grid/occupancy_grid.hpp"

// Remembered outlines and stored regions, as cells of a map's present grid.
namespace rsmap::sensors {

/// Cells side by side, as in `region.runs`.
struct CellRun {
  std::int32_t row;
  std::int32_t column;
  std::int32_t count;
};

struct RegionCells {
  RegionCells(std::int64_t id, std::vector<CellRun> runs);

  std::int64_t id;
  std::vector<CellRun> runs;
  cv::Rect box;
  int count = 0;
};

std::vector<RegionCells> read_region_cells(Database& database, std::int64_t map_id);

/// The cells of a place, in a window of the grid.
struct PlaceFloor {
  /// The cells whose centres lie in a GeoJSON MultiPolygon.
  PlaceFloor(Database& database, const std::string& geojson, const OccupancyGrid& grid);

  /// How many of the region's cells are not zero in `mask`.
  [[nodiscard]] int overlap(const RegionCells& region) const;

  cv::Rect window;
  cv::Mat1b mask;
  /// Those outside the grid too.
  double cells = 0;
};

}  // namespace rsmap::sensors
