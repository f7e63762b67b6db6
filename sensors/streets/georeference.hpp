#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <string>

namespace rsmap::sensors {

/// How the coordinates of a GeoJSON file become metres in a map's frame.
class Georeference {
 public:
  /// Takes "metres", a UTM zone such as "utm32n", or "longitude,latitude[,yaw]" of the map's origin. All are degrees,
  /// and the yaw turns anticlockwise from east to the map's x.
  explicit Georeference(std::string text);

  /// Throws if degrees are expected and these are none. It is empty for a point on the far side of the Earth.
  [[nodiscard]] std::optional<cv::Point2d> to_map(cv::Point2d position) const;

 private:
  /// That of the transverse Mercator projection; empty for metres.
  std::optional<double> meridian_degrees_;
  double scale_ = 1;
  cv::Point2d shift_m_;
  double yaw_ = 0;
};

}  // namespace rsmap::sensors
