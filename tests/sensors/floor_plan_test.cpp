#include "voronoi/floor_plan.hpp"

#include <doctest/doctest.h>

#include "sensors/office.hpp"

TEST_CASE("blocked cells have no clearance, however wide the grid") {
  rsmap::sensors::OccupancyGrid grid;
  cv::repeat(rsmap::test::office_plan(), 1, 16, grid.cells);
  const rsmap::sensors::FloorPlan plan = rsmap::sensors::make_floor_plan(grid);
  REQUIRE(plan.space.cols > 6000);
  CHECK(cv::countNonZero((plan.clearance > 0) != (plan.space > 0)) == 0);
}
