#pragma once

#include <opencv2/core.hpp>

namespace rsmap::sensors {

/// The Euclidean distance from each cell to the nearest that is not set, in 1 / `steps` cells, and at most 255 cells.
/// The mask's border must not be set. OpenCV's is inexact past 4,096 columns, and several times slower.
cv::Mat1w clearance_of(const cv::Mat1b& mask, int steps);

}  // namespace rsmap::sensors
