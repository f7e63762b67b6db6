#include "export/outline.hpp"

#include <doctest/doctest.h>

#include <opencv2/imgproc.hpp>
#include <set>

using rsmap::sensors::CellRing;
using rsmap::sensors::trace_outline;

TEST_CASE("a frame has an outer ring and a hole") {
  cv::Mat1b mask(3, 4, 255);
  mask(cv::Rect(1, 1, 2, 1)) = 0;
  const auto outline = trace_outline(mask, {10, 20});
  REQUIRE(outline.size() == 1);
  REQUIRE(outline[0].size() == 2);
  CHECK(outline[0][0] == CellRing{{10, 20}, {10, 23}, {14, 23}, {14, 20}});
  CHECK(outline[0][1] == CellRing{{11, 22}, {11, 21}, {13, 21}, {13, 22}});
}

TEST_CASE("the outlines of random cells wind once around each, and no ring touches itself") {
  cv::RNG random(7);
  for (int trial = 0; trial < 200; ++trial) {
    cv::Mat1b noise(1 + trial % 13, 1 + trial % 11);
    random.fill(noise, cv::RNG::UNIFORM, 0, 100);
    const cv::Mat1b mask = noise < 40 + trial / 4.0;
    cv::Mat1i winding(mask.size(), 0);
    for (const auto& polygon : trace_outline(mask, {})) {
      for (const CellRing& ring : polygon) {
        // Rows count downwards, so an anticlockwise ring has a negative area.
        CHECK((cv::contourArea(ring, true) < 0) == (&ring == &polygon.front()));
        std::set<std::pair<int, int>> corners;
        for (size_t i = 0; i < ring.size(); ++i) {
          const cv::Point from = ring[i];
          const cv::Point to = ring[(i + 1) % ring.size()];
          CHECK(corners.emplace(from.x, from.y).second);
          for (int y = std::min(from.y, to.y); y < std::max(from.y, to.y); ++y) {
            for (int x = from.x; x < mask.cols; ++x) winding(y, x) += to.y > from.y ? 1 : -1;
          }
        }
      }
    }
    CHECK(cv::norm(winding, cv::Mat1i(mask / 255)) == 0);
  }
}
