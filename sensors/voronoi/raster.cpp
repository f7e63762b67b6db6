#include "voronoi/raster.hpp"

#include <array>
#include <opencv2/imgproc.hpp>

namespace rsmap::sensors {

float cast_ray(const cv::Mat1b& mask, cv::Point2f from, cv::Point2f along, float limit) {
  for (int step = 0; step < limit; ++step) {
    if (!sample(mask, from + step * along)) return step;
  }
  return limit;
}

float share_along(const cv::Mat1b& mask, cv::Point2f from, cv::Point2f along, float distance, int tolerance) {
  const int steps = std::max(1, cvRound(distance));
  const cv::Point2f across = perpendicular(along);
  int hits = 0;
  for (int step = 0; step < steps; ++step) {
    for (int offset = -tolerance; offset <= tolerance; ++offset) {
      if (sample(mask, from + step * along + offset * across)) {
        ++hits;
        break;
      }
    }
  }
  return static_cast<float>(hits) / steps;
}

float share_around(const cv::Mat1b& mask, cv::Point2f centre, float radius) {
  const int reach = cvFloor(radius);
  int hits = 0;
  int cells = 0;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      if (x * x + y * y > radius * radius) continue;
      ++cells;
      hits += sample(mask, centre + cv::Point2f(x, y)) != 0;
    }
  }
  return static_cast<float>(hits) / cells;
}

cv::Mat1b morph(const cv::Mat1b& mask, int operation, int radius) {
  cv::Mat1b disc(2 * radius + 1, 2 * radius + 1);
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) disc(y + radius, x + radius) = x * x + y * y <= radius * (radius + 1);
  }
  cv::Mat1b result;
  cv::morphologyEx(mask, result, operation, disc, {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  return result;
}

void grow_labels(cv::Mat1i& labels, const cv::Mat1b& allowed, int steps) {
  const cv::Mat1b labelled = labels > 0;
  std::vector<cv::Point> front;
  cv::findNonZero(labelled & morph(allowed & ~labelled, cv::MORPH_DILATE, 1), front);
  const cv::Rect image({}, labels.size());
  const std::array<cv::Point, 4> moves{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
  for (int step = 0; step < steps && !front.empty(); ++step) {
    std::vector<cv::Point> next;
    for (const cv::Point& cell : front) {
      for (const cv::Point& move : moves) {
        const cv::Point neighbour = cell + move;
        if (!image.contains(neighbour) || labels(neighbour) != 0 || !allowed(neighbour)) continue;
        labels(neighbour) = labels(cell);
        next.push_back(neighbour);
      }
    }
    front = std::move(next);
  }
}

Blobs::Blobs(const cv::Mat1b& mask, int connectivity) {
  cv::connectedComponentsWithStats(mask, labels_, statistics_, centres_, connectivity, CV_32S, cv::CCL_WU);
}

float Blobs::area(int blob) const { return statistics_(blob, cv::CC_STAT_AREA); }

float Blobs::extent(int blob) const {
  return length(cv::Point2f(statistics_(blob, cv::CC_STAT_WIDTH), statistics_(blob, cv::CC_STAT_HEIGHT)));
}

}  // namespace rsmap::sensors
