#include "building.hpp"
#include "grid/occupancy_grid.hpp"

namespace rsmap::simulator {
namespace {

/// Adds corners to long edges, so that they can curve.
std::vector<cv::Point2f> subdivided(const std::vector<cv::Point2f>& outline) {
  std::vector<cv::Point2f> result;
  for (size_t i = 0; i < outline.size(); ++i) {
    const cv::Point2f edge = outline[(i + 1) % outline.size()] - outline[i];
    const int pieces = std::max(1, cvCeil(cv::norm(edge) / 0.5));
    for (int piece = 0; piece < pieces; ++piece) result.push_back(outline[i] + edge * piece / pieces);
  }
  return result;
}

}  // namespace

void distort(Building& building, Random& random) {
  cv::Rect2f bounds;
  for (const Cell& cell : building.cells) bounds |= cell.box;
  const cv::Point2f centre = (bounds.tl() + bounds.br()) / 2;
  const auto sometimes = [&](float chance, float most) {
    return random.chance(chance) ? random.between(-most, most) : 0;
  };
  const float taper = sometimes(0.15F, 0.6F) / bounds.width;
  const float shear = sometimes(0.12F, 0.45F);
  const float kink = sometimes(0.08F, 0.7F);
  const float curvature = sometimes(0.15F, 0.7F) / std::max(bounds.height, bounds.width / 2);
  const float fan = sometimes(0.2F, 0.3F);
  const float fan_period_m = random.between(14, 30);
  const float turn = random.chance(0.5F) ? random.between(0, CV_PI) : sometimes(0.5F, 0.04F);
  const float scale = random.log_between(0.85F, 1.35F);

  for (Shape& shape : building.shapes) {
    shape.outline = subdivided(shape.outline);
    for (cv::Point2f& point : shape.outline) {
      point -= centre;
      point.y = point.y * (1 + taper * point.x) + kink * std::max(point.x, 0.0F);
      point.x += shear * point.y + fan * std::sin(2 * CV_PI * point.x / fan_period_m) * 4 * std::sin(point.y / 4);
      if (std::abs(curvature) > 1e-3F) {
        const float radius = 1 / curvature + point.y;
        point = {radius * std::sin(point.x * curvature), radius * std::cos(point.x * curvature) - 1 / curvature};
      }
      point = sensors::OccupancyGrid::rotated(point, turn) * scale;
    }
  }
}

}  // namespace rsmap::simulator
