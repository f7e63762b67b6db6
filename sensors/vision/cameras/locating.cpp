#include "vision/cameras/locating.hpp"

namespace rsmap::sensors {
namespace {

struct WeightedDepth {
  double depth_m;
  double weight;
};

/// `depths` are sorted.
double quantile(const std::vector<WeightedDepth>& depths, double share) {
  double left = 0;
  for (const WeightedDepth& one : depths) left += one.weight * share;
  for (const WeightedDepth& one : depths) {
    if ((left -= one.weight) <= 0) return one.depth_m;
  }
  return depths.back().depth_m;
}

}  // namespace

std::vector<SeenPoint> readings_in(const cv::Rect2d& box, const cv::Mat1f& depth_m) {
  const cv::Rect inside = cv::Rect(box & cv::Rect2d(0, 0, depth_m.cols, depth_m.rows)) & cv::Rect({}, depth_m.size());
  std::vector<SeenPoint> readings;
  for (int y = inside.y; y < inside.br().y; y += inside.height / 40 + 1) {
    for (int x = inside.x; x < inside.br().x; x += inside.width / 40 + 1) {
      if (depth_m(y, x) > 0) readings.push_back({cv::Point2f(x, y), depth_m(y, x), 0});
    }
  }
  return readings;
}

std::optional<BoxedThing> locate(const cv::Rect2d& box, const std::vector<SeenPoint>& points, const Lens& lens) {
  const cv::Point2d middle = (box.tl() + box.br()) / 2;
  std::vector<WeightedDepth> depths;
  for (const SeenPoint& point : points) {
    if (!box.contains(point.pixel)) continue;
    const double off_middle =
        std::hypot((point.pixel.x - middle.x) / box.width, (point.pixel.y - middle.y) / box.height);
    depths.push_back({point.depth_m, std::exp(-8 * off_middle * off_middle)});
  }
  if (depths.size() < 3) return {};
  std::ranges::sort(depths, {}, &WeightedDepth::depth_m);

  const std::vector<cv::Point2f> rays =
      lens.rays({middle, cv::Point2d(box.x, middle.y), cv::Point2d(box.br().x, middle.y), cv::Point2d(middle.x, box.y),
                 cv::Point2d(middle.x, box.br().y)});
  const cv::Size2d spread(cv::norm(rays[2] - rays[1]), cv::norm(rays[4] - rays[3]));
  // More of a box shows what is behind its thing than what is before it. A thing is about as deep as it is wide.
  const double front_m = quantile(depths, 0.3);
  const double reach_m = 0.1 + 0.75 * spread.width * front_m;
  std::erase_if(depths, [&](const WeightedDepth& one) { return std::abs(one.depth_m - front_m) > reach_m / 2; });
  const double depth_m = quantile(depths, 0.5);
  return BoxedThing{cv::Vec3d(rays[0].x, rays[0].y, 1) * depth_m, spread * depth_m, reach_m};
}

std::map<std::int64_t, double> shares_covered(const cv::Rect2d& box, const BoxedThing& thing,
                                              const std::vector<SeenPoint>& seen) {
  std::map<std::int64_t, double> shares;
  for (const SeenPoint& point : seen) {
    if (box.contains(point.pixel) && std::abs(point.depth_m - thing.centre_m[2]) <= thing.depth_reach_m) {
      ++shares[point.primitive_id];
    }
  }
  for (auto& [id, share] : shares) {
    share /= std::ranges::upper_bound(seen, id, {}, &SeenPoint::primitive_id) -
             std::ranges::lower_bound(seen, id, {}, &SeenPoint::primitive_id);
  }
  return shares;
}

}  // namespace rsmap::sensors
