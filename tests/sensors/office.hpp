#pragma once

#include <opencv2/core.hpp>

namespace rsmap::test {

/// An office at 0.05 m a pixel: four rooms of 4.3 x 5 m above a hallway of 17.8 x 2 m. Each room has a table on four
/// legs, and a door 0.9 m wide whose middle is at x = 2.45 + 4.5 i, y = 3.1.
inline cv::Mat1b office_plan() {
  cv::Mat1b plan(184, 396, 205);
  plan(cv::Rect(16, 16, 364, 152)) = 0;
  plan(cv::Rect(20, 124, 356, 40)) = 254;
  for (int left = 20; left < 370; left += 90) {
    plan(cv::Rect(left, 20, 86, 100)) = 254;
    plan(cv::Rect(left + 20, 120, 18, 4)) = 254;
    for (const int x : {30, 56}) {
      for (const int y : {45, 60}) plan(cv::Rect(left + x, y, 2, 2)) = 0;
    }
  }
  return plan;
}

}  // namespace rsmap::test
