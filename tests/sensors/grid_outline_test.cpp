#include "scans/grid_outline.hpp"

#include <doctest/doctest.h>

using namespace rsmap::sensors;

namespace {

/// A room of 6 by 4 m, turned about the map's origin, with a leg at (1, 0.5). Its south wall was never seen.
OccupancyGrid turned_room(double resolution_m, double turn, double origin_yaw) {
  const int side = cvRound(10 / resolution_m);
  OccupancyGrid grid{cv::Mat1b(side, side), resolution_m, OccupancyGrid::rotated({-5, -5}, origin_yaw), origin_yaw};
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const cv::Point2d spot = OccupancyGrid::rotated(grid.to_map(cv::Point(column, row)), -turn);
      const bool is_floor = std::abs(spot.x) < 3 && std::abs(spot.y) < 2 && cv::norm(spot - cv::Point2d(1, 0.5)) > 0.08;
      grid.cells(row, column) = is_floor ? free_cell : spot.y <= -2 ? unknown_cell : occupied_cell;
    }
  }
  return grid;
}

}  // namespace

TEST_CASE("a grid's outline gives each seen wall once, in place and facing the floor") {
  cv::RNG random(3);
  for (const double resolution_m : {0.02, 0.03, 0.05, 0.05, 0.08, 0.1}) {
    const double turn = random.uniform(0.0, 2 * CV_PI);
    CAPTURE(resolution_m);
    const Shapes shapes = shapes_of_grid(turned_room(resolution_m, turn, random.uniform(-3.0, 3.0)));
    REQUIRE(shapes.lines.size() == 3);
    for (const LineShape& line : shapes.lines) {
      const bool is_north = std::abs(OccupancyGrid::rotated(line.surface.facing, -turn).y + 1) < 0.01;
      CHECK(std::abs(line.surface.offset({0, 0}) - (is_north ? 2 : 3)) < resolution_m / 2);
      CHECK(std::abs(line.surface.length_m() - (is_north ? 6 : 4)) < 0.1 + 4 * resolution_m);
    }
    REQUIRE(shapes.points.size() == 1);
    CHECK(cv::norm(shapes.points[0].echoes.mean() - OccupancyGrid::rotated({1, 0.5}, turn)) < resolution_m);
  }
}
