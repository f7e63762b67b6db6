#include "voronoi/floor_plan.hpp"

#include <doctest/doctest.h>

#include <opencv2/imgproc.hpp>

#include "sensors/office.hpp"
#include "voronoi/clearance.hpp"

TEST_CASE("blocked cells have no clearance, however wide the grid") {
  rsmap::sensors::OccupancyGrid grid;
  cv::repeat(rsmap::test::office_plan(), 1, 16, grid.cells);
  const rsmap::sensors::FloorPlan plan = rsmap::sensors::make_floor_plan(grid);
  REQUIRE(plan.space.cols > 6000);
  CHECK(cv::countNonZero((plan.clearance > 0) != (plan.space > 0)) == 0);
}

TEST_CASE("clearance is OpenCV's exact distance") {
  cv::RNG random(5);
  for (int trial = 0; trial < 20; ++trial) {
    cv::Mat1b noise(random.uniform(1, 90), random.uniform(1, 90));
    random.fill(noise, cv::RNG::UNIFORM, 0, 256);
    cv::Mat1b mask;
    cv::copyMakeBorder(noise >= trial * trial / 8.0, mask, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
    cv::Mat1f expected;
    cv::distanceTransform(mask, expected, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    CHECK(cv::norm(cv::Mat1f(rsmap::sensors::clearance_of(mask, 16)), 16 * expected, cv::NORM_INF) < 0.51);
  }
}
