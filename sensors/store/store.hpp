#pragma once

#include <rsmap/database.hpp>

#include "grid/occupancy_grid.hpp"

namespace rsmap::sensors {

/// Gives a map's new primitives consecutive ids.
class PrimitiveTable {
 public:
  PrimitiveTable(Database& database, std::int64_t map_id);

  /// Returns its id.
  std::int64_t add(std::string_view kind, cv::Point2d position);
  [[nodiscard]] std::int64_t last_id() const { return last_id_; }

 private:
  Statement insert_;
  std::int64_t map_id_;
  std::int64_t last_id_;
};

/// Adds the grid and its primitives as the map `name`, and returns the map's id. A map of that name is replaced,
/// and keeps its id. The caller provides the transaction.
std::int64_t store_grid(Database& database, const std::string& name, const std::string& source,
                        const OccupancyGrid& grid);

/// An image of the grid's size in which each region and pocket has the value of `column` in its row of `primitive`.
cv::Mat1i paint_regions(Database& database, std::int64_t map_id, cv::Size size, std::string_view column);

}  // namespace rsmap::sensors
