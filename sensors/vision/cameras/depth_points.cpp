#include "vision/cameras/depth_points.hpp"

#include <unordered_map>

namespace rsmap::sensors {

cv::Mat2f pixel_rays(const Lens& lens) {
  std::vector<cv::Point2f> pixels;
  for (int y = 0; y < lens.size.height; ++y) {
    for (int x = 0; x < lens.size.width; ++x) pixels.emplace_back(x, y);
  }
  return cv::Mat(lens.rays(pixels), true).reshape(2, lens.size.height);
}

cv::Mat3f depth_points(const cv::Mat1f& depth_m, const cv::Mat2f& rays) {
  cv::Mat3f points(depth_m.size());
  points.forEach(
      [&](cv::Vec3f& point, const int* at) { point = cv::Vec3f(rays(at)[0], rays(at)[1], 1) * depth_m(at); });
  return points;
}

Cloud cloud_of_frame(const CameraFrame& frame, const cv::Mat2f& rays) {
  const cv::Mat3b colours = frame.read_colours();
  const cv::Mat3f points = depth_points(frame.read_depth_m(), rays);
  const cv::Matx33f turn = frame.pose->rotation();
  Cloud cloud;
  cloud.origin_m = frame.pose->translation();
  cloud.sensor_m = cloud.origin_m;
  cloud.time_ns = frame.time_ns;
  for (int y = 0; y < points.rows; ++y) {
    for (int x = 0; x < points.cols; ++x) {
      if (points(y, x)[2] == 0) continue;
      cloud.points.emplace_back(turn * points(y, x));
      cloud.colours.emplace_back(colours(y, x)[2], colours(y, x)[1], colours(y, x)[0]);
    }
  }
  return cloud;
}

Scan scan_of_cloud(const Cloud& cloud) {
  constexpr int beams = 720;
  // Depth is noisy and has strays, so each beam ends a little short of its very farthest point.
  constexpr double far_quantile = 0.95;
  constexpr float above_floor_m = 0.15F;
  const cv::Point3f sensor = *cloud.sensor_m - cloud.origin_m;
  std::vector<std::vector<std::pair<float, float>>> ranges_and_heights(beams);
  float lowest_m = 0;
  for (size_t i = 0; i < cloud.points.size(); i += 3) {
    const cv::Point3f point = cloud.points[i] - sensor;
    const int beam = cvRound(cv::fastAtan2(point.y, point.x) * beams / 360) % beams;
    ranges_and_heights[beam].emplace_back(std::sqrt(point.x * point.x + point.y * point.y), point.z);
    lowest_m = std::min(lowest_m, point.z);
  }
  Scan scan{
      .time_ns = cloud.time_ns, .position = {cloud.sensor_m->x, cloud.sensor_m->y}, .angle_step = 2 * CV_PI / beams};
  for (auto& points : ranges_and_heights) {
    scan.ranges_m.push_back(NAN);
    if (points.size() < 10) continue;
    const auto far = points.begin() + static_cast<std::ptrdiff_t>(far_quantile * points.size());
    std::ranges::nth_element(points, far);
    const auto stands = [&](const auto& point) { return point.second > lowest_m + above_floor_m; };
    if (std::any_of(far, points.end(), stands)) scan.ranges_m.back() = far->first;
  }
  scan.keep_ranges(0, laser_reach_m);
  return scan;
}

DepthSurvey survey_depth(const std::vector<CameraFrame>& frames, double cube_m) {
  DepthSurvey survey;
  Cloud& whole = survey.cloud;
  whole.origin_m = frames[0].pose->translation();
  if (frames.size() == 1) std::tie(whole.sensor_m, whole.time_ns) = std::pair(whole.origin_m, frames[0].time_ns);
  std::unordered_map<std::uint64_t, size_t> first_frame_in_cube;
  cv::Mat2f rays;
  for (size_t number = 0; number < frames.size(); ++number) {
    if (number == 0 || frames[number].lens != frames[number - 1].lens) rays = pixel_rays(*frames[number].lens);
    const Cloud part = cloud_of_frame(frames[number], rays);
    const Scan scan = scan_of_cloud(part);
    if (std::ranges::any_of(scan.ranges_m, [](float range) { return range > 0; })) survey.scans.push_back(scan);
    const cv::Point3f shift = part.origin_m - whole.origin_m;
    for (size_t i = 0; i < part.points.size(); ++i) {
      const cv::Point3f point = part.points[i] + shift;
      std::uint64_t cube = 0;
      for (const float along_m : {point.x, point.y, point.z})
        cube = cube << 21 | (cvFloor(along_m / cube_m) & 0x1FFFFF);
      if (frames.size() > 1 && first_frame_in_cube.try_emplace(cube, number).first->second != number) continue;
      whole.points.push_back(point);
      whole.colours.push_back(part.colours[i]);
    }
  }
  return survey;
}

}  // namespace rsmap::sensors
