#include "voronoi/raster.hpp"

#include <opencv2/imgproc.hpp>

namespace rsmap::sensors {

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
  const cv::Point middle = centre;
  int hits = 0;
  int cells = 0;
  for (int y = -reach; y <= reach; ++y) {
    const int half = cvFloor(std::sqrt(radius * radius - y * y));
    cells += 2 * half + 1;
    if (middle.y + y < 0 || middle.y + y >= mask.rows) continue;
    const uchar* row = mask[middle.y + y];
    for (int x = std::max(0, middle.x - half); x <= std::min(mask.cols - 1, middle.x + half); ++x) hits += row[x] != 0;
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

void grow_labels(cv::Mat1i& labels, const cv::Mat1b& allowed, int steps, int only) {
  const cv::Rect image({}, labels.size());
  std::vector<std::pair<cv::Point, int>> front;
  for (int y = 0; y < labels.rows; ++y) {
    const int* row = labels[y];
    const int* above = labels[std::max(y - 1, 0)];
    const int* below = labels[std::min(y + 1, labels.rows - 1)];
    const uchar* open = allowed[y];
    for (int x = 0; x < labels.cols; ++x) {
      if (!open[x] || row[x] != 0) continue;
      for (const int label : {above[x], row[std::max(x - 1, 0)], row[std::min(x + 1, labels.cols - 1)], below[x]}) {
        if (label != 0 && (only == 0 || label == only)) front.emplace_back(cv::Point(x, y), label);
      }
    }
  }
  for (int step = 0; step < steps && !front.empty(); ++step) {
    std::vector<std::pair<cv::Point, int>> next;
    for (const auto& [cell, label] : front) {
      if (labels(cell) != 0) continue;
      labels(cell) = label;
      for (const cv::Point& move : four_moves) {
        const cv::Point neighbour = cell + move;
        if (image.contains(neighbour) && labels(neighbour) == 0 && allowed(neighbour))
          next.emplace_back(neighbour, label);
      }
    }
    front = std::move(next);
  }
}

}  // namespace rsmap::sensors
