#include "export/outline.hpp"

#include <fmt/format.h>

#include <array>
#include <opencv2/imgproc.hpp>

#include "export/numbers.hpp"

namespace rsmap::sensors {
namespace {

/// West, south, east, north: each is a left turn from the one before.
const std::array<cv::Point, 4> steps{{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}};
/// From a corner to the cell on the left of each step.
const std::array<cv::Point, 4> left_cells{{{-1, 0}, {0, 0}, {0, -1}, {-1, -1}}};

/// Walks west along the top of `first`, and on around its piece, which stays on the left.
CellRing follow_border(const cv::Mat1i& pieces, cv::Point first, cv::Mat1b& top_walked) {
  const int piece = pieces(first);
  const cv::Point start = first + cv::Point(1, 0);
  CellRing ring;
  cv::Point corner = start;
  int heading = 0;
  do {
    if (heading == 0) top_walked(corner + left_cells[0]) = 1;
    corner += steps[heading];
    // Turning right first keeps to one piece of the outside, so the ring cannot come back to touch itself.
    const int right = (heading + 3) % 4;
    const int next = pieces(corner + left_cells[right]) == piece     ? right
                     : pieces(corner + left_cells[heading]) == piece ? heading
                                                                     : (heading + 1) % 4;
    if (next != heading) ring.push_back(corner);
    heading = next;
  } while (corner != start || heading != 0);
  return ring;
}

}  // namespace

Outline trace_outline(const cv::Mat1b& mask, cv::Point offset) {
  if (mask.empty()) return {};
  cv::Mat1b padded;
  cv::copyMakeBorder(mask, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
  cv::Mat1i pieces;
  Outline outline(cv::connectedComponents(padded, pieces, 4, CV_32S) - 1);
  cv::Mat1b top_walked = cv::Mat1b::zeros(padded.size());
  // The scan meets a piece's outer ring before any of its holes.
  for (int y = 1; y <= mask.rows; ++y) {
    for (int x = 1; x <= mask.cols; ++x) {
      if (!padded(y, x) || padded(y - 1, x) || top_walked(y, x)) continue;
      CellRing& ring = outline[pieces(y, x) - 1].emplace_back(follow_border(pieces, {x, y}, top_walked));
      for (cv::Point& corner : ring) corner += offset - cv::Point(1, 1);
    }
  }
  return outline;
}

Polygons polygons_of(const Outline& outline, const OccupancyGrid& grid) {
  Polygons polygons;
  for (const CellPolygon& polygon : outline) {
    std::vector<Ring>& rings = polygons.emplace_back();
    for (const CellRing& corners : polygon) {
      Ring& ring = rings.emplace_back();
      for (const cv::Point corner : corners) ring.push_back(corner_in_map(grid, corner));
    }
  }
  return polygons;
}

std::pair<cv::Point2d, cv::Point2d> bounds_of(const std::vector<cv::Point2d>& points) {
  cv::Point2d least(INFINITY, INFINITY);
  cv::Point2d most = -least;
  for (const cv::Point2d point : points) {
    least = {std::min(least.x, point.x), std::min(least.y, point.y)};
    most = {std::max(most.x, point.x), std::max(most.y, point.y)};
  }
  return {least, most};
}

std::string polygons_geojson(const Polygons& polygons) {
  std::string text = R"({"type":"MultiPolygon","coordinates":[)";
  const auto open = [&] { text += text.back() == '[' ? "[" : ",["; };
  for (const std::vector<Ring>& polygon : polygons) {
    open();
    for (const Ring& ring : polygon) {
      open();
      for (size_t i = 0; i <= ring.size(); ++i) {
        open();
        const cv::Point2d corner = ring[i % ring.size()];
        fmt::format_to(std::back_inserter(text), "{},{}]", rounded(corner.x), rounded(corner.y));
      }
      text += ']';
    }
    text += ']';
  }
  return text + "]}";
}

}  // namespace rsmap::sensors
