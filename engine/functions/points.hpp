#pragma once

#include <array>

#include "functions/table_function.hpp"

namespace rsmap {

/// Coordinates that were not given are 0.
using Point = std::array<double, 3>;

struct Points {
  /// How many coordinates were given; 0 if there are no points.
  std::uint32_t dimensions;
  Nodes ids;
  std::vector<Point> positions;
};

/// The aggregate points(id, x [, y [, z]]).
void register_points(const Connection& connection, const std::shared_ptr<BlobShelf>& shelf);
Points unpack_points(sqlite3_value* value);

TableFunction neighbours_within();
TableFunction nearest_neighbours();

}  // namespace rsmap
