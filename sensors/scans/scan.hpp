#pragma once

#include <cmath>
#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace rsmap::sensors {

/// Echoes from farther away are too thinly spread to use, and many lasers report a miss as such a range.
constexpr float laser_reach_m = 30;

/// One sweep of a laser, laid flat in the map's frame.
struct Scan {
  std::optional<std::int64_t> time_ns;
  std::string frame;
  cv::Point2d position;
  double yaw = 0;
  /// Counter-clockwise from `yaw`, as seen from above.
  double first_angle = 0;
  double angle_step = 0;
  /// NaN where there was no usable echo.
  std::vector<float> ranges_m;

  [[nodiscard]] int beams() const { return static_cast<int>(ranges_m.size()); }
  [[nodiscard]] bool has_echo(int beam) const { return beam >= 0 && beam < beams() && !std::isnan(ranges_m[beam]); }

  [[nodiscard]] cv::Point2d direction(int beam) const {
    const double angle = yaw + first_angle + beam * angle_step;
    return {std::cos(angle), std::sin(angle)};
  }
  [[nodiscard]] cv::Point2d echo(int beam) const { return position + direction(beam) * ranges_m[beam]; }

  /// Forgets the readings that are not strictly between the two.
  void keep_ranges(float least_m, float most_m) {
    for (float& range : ranges_m) {
      if (!(range > least_m && range < most_m)) range = NAN;
    }
  }
};

}  // namespace rsmap::sensors
