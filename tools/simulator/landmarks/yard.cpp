#include "landmarks/yard.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "random.hpp"
#include "voronoi/raster.hpp"

namespace rsmap::simulator {
namespace {

constexpr int columns = 6;
constexpr int rows = 5;
constexpr float spacing_m = 3.8F;
constexpr int twins = 10;

cv::Vec3b random_colour(Random& random) {
  cv::Mat3b pixel(1, 1, cv::Vec3f(random.between(0, 180), random.between(30, 230), random.between(70, 230)));
  cv::cvtColor(pixel, pixel, cv::COLOR_HSV2BGR);
  return pixel(0);
}

/// Two layers of two equal blocks, so that each colour has the same area wherever it is.
void add_stack(StreetScene& yard, cv::Point2f at, float yaw, Solid block, const std::array<cv::Vec3b, 4>& colours) {
  block.yaw = yaw;
  block.instance = static_cast<int>(yard.things.size());
  for (int i = 0; i < 4; ++i) {
    const cv::Point2f middle = at + sensors::direction(yaw) * block.half_size[0] * (i % 2 == 0 ? -1 : 1);
    block.centre = {middle.x, middle.y, block.half_size[2] * (i < 2 ? 1.F : 3.F)};
    block.colour = colours.at(i);
    yard.solids.push_back(block);
  }
  yard.things.push_back({StreetClass::clutter, at, yaw});
}

}  // namespace

cv::Point2f on_lattice(float column, float row) {
  return cv::Point2f(column - (columns - 1) / 2.F, row - (rows - 1) / 2.F) * spacing_m;
}

StreetScene make_yard(std::uint64_t seed) {
  Random random(seed);
  StreetScene yard;
  const int zones = cvRound(2 * StreetGround::half_side_m / StreetGround::zone_cell_m);
  const int corners = cvRound(2 * StreetGround::half_side_m / StreetGround::height_cell_m) + 1;
  yard.ground.zones = cv::Mat1b(zones, zones, static_cast<uchar>(StreetZone::street));
  yard.ground.heights = cv::Mat1f(corners, corners, 0.F);

  std::vector<cv::Point2f> spots;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) spots.push_back(on_lattice(column, row));
  }
  for (int pair = 0; pair < twins; ++pair) {
    const Solid block{random.chance(0.7F) ? Solid::Shape::box : Solid::Shape::cylinder,
                      StreetClass::clutter,
                      {},
                      {random.between(0.15F, 0.3F), random.between(0.15F, 0.35F), random.between(0.15F, 0.3F)}};
    std::array<cv::Vec3b, 4> colours;
    std::ranges::generate(colours, [&] { return random_colour(random); });
    for (int twin = 0; twin < 2; ++twin) {
      const auto spot = spots.begin() + random.below(spots.size());
      const cv::Point2f at = *spot + random.inside({-0.7F, -0.7F, 1.4F, 1.4F});
      add_stack(yard, at, random.between(0, 7), block, colours);
      spots.erase(spot);
      // No turn of the stack undoes these, and they change both of its ends, so that the twins differ from every side.
      const int other = 1 + random.below(3);
      std::swap(colours[0], colours.at(other));
      if (other == 2) std::swap(colours[1], colours[3]);
    }
  }
  return yard;
}

}  // namespace rsmap::simulator
