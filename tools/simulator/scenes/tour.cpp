#include "scenes/tour.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace rsmap::simulator {
namespace {

/// The walk is planned on squares of this many of the world's pixels.
constexpr int square = 4;
constexpr int spots_per_place = 3;

/// The largest stretch of mapped floor that keeps clear of walls and furniture.
cv::Mat1b walkable(const Simulation& simulation) {
  const World& world = simulation.world;
  cv::Mat1b clear = world.where(Material::floor) | world.where(Material::doorway);
  cv::erode(clear, clear, cv::Mat1b(9, 9, 1), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  cv::resize(clear, clear, clear.size() / square, 0, 0, cv::INTER_NEAREST_EXACT);
  cv::Mat1b mapped;
  cv::resize(simulation.grid.cells == sensors::free_cell, mapped, clear.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  cv::Mat1i stretches;
  cv::Mat1i sizes;
  cv::Mat centres;
  if (cv::connectedComponentsWithStats(clear & mapped, stretches, sizes, centres, 4) < 2) return clear & mapped;
  cv::Point largest;
  cv::minMaxLoc(sizes.col(cv::CC_STAT_AREA).rowRange(1, sizes.rows), nullptr, nullptr, nullptr, &largest);
  return stretches == largest.y + 1;
}

/// Extends the path to the nearest of the spots, and takes that off them.
void walk_to_nearest(const cv::Mat1b& floor, cv::Mat1b& spots, std::vector<cv::Point>& path) {
  const cv::Point unreached(-1, -1);
  cv::Mat_<cv::Point> came_from(floor.size(), unreached);
  std::vector<cv::Point> reached{path.back()};
  size_t next = 0;
  for (; spots(reached[next]) == 0; ++next) {
    for (const cv::Point step : {cv::Point(1, 0), {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}) {
      const cv::Point to = reached[next] + step;
      if (!cv::Rect({}, floor.size()).contains(to) || floor(to) == 0 || came_from(to) != unreached) continue;
      came_from(to) = reached[next];
      reached.push_back(to);
    }
  }
  spots(reached[next]) = 0;
  const std::ptrdiff_t before = std::ssize(path);
  for (cv::Point at = reached[next]; at != reached[0]; at = came_from(at)) path.push_back(at);
  std::reverse(path.begin() + before, path.end());
}

}  // namespace

std::vector<TourFrame> tour_of(const Simulation& simulation, int frames_per_place, Random& random) {
  const cv::Mat1b floor = walkable(simulation);
  cv::Mat1w places;
  cv::resize(simulation.world.places, places, floor.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  std::vector<cv::Point> squares;
  cv::findNonZero(floor & (places > 0), squares);
  std::map<int, std::vector<cv::Point>> by_place;
  for (const cv::Point& at : squares) by_place[places(at)].push_back(at);
  if (squares.empty()) return {};

  cv::Mat1b spots(floor.size(), 0);
  for (const auto& [place, own] : by_place) {
    for (int spot = 0; spot < spots_per_place; ++spot) spots(own[random.below(own.size())]) = 1;
  }
  std::vector<cv::Point> path{squares[random.below(squares.size())]};
  for (int left = cv::countNonZero(spots); left > 0; --left) walk_to_nearest(floor, spots, path);

  std::vector<TourFrame> tour(frames_per_place * by_place.size());
  const auto along = [&](double step) {
    step = std::clamp(step, 0., path.size() - 1.);
    const cv::Point2d from = path[cvFloor(step)];
    return from + (cv::Point2d(path[cvCeil(step)]) - from) * (step - cvFloor(step));
  };
  int place = places(path[0]);
  for (size_t number = 0; number < tour.size(); ++number) {
    const double step = static_cast<double>(number * path.size()) / tour.size();
    const cv::Point2d heading = along(step + 5) - along(step - 5);
    // A doorway counts as the place that was left.
    if (const int here = places(cv::Point(along(step))); here != 0) place = here;
    const cv::Point2d pixel = (along(step) + cv::Point2d(0.5, 0.5)) * square;
    tour[number] = {pixel, static_cast<float>(std::atan2(-heading.y, heading.x)), place};
  }
  return tour;
}

}  // namespace rsmap::simulator
