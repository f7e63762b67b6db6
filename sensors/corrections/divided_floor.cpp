#include "corrections/divided_floor.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "voronoi/raster.hpp"

namespace rsmap::sensors {
namespace {

/// A cut goes on through a pillar or a cupboard.
cv::Mat1b without_holes(const cv::Mat1b& mask) {
  cv::Mat1b padded;
  cv::copyMakeBorder(mask, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  cv::floodFill(padded, {0, 0}, 1, nullptr, 0, 0, 8);
  return padded(cv::Rect({1, 1}, mask.size())) != 1;
}

cv::Mat1f distance_to(const cv::Mat1b& mask) {
  cv::Mat1f distances;
  cv::distanceTransform(~mask, distances, cv::DIST_L2, cv::DIST_MASK_3);
  return distances;
}

/// The stretches of the endless line across the floor that reach between its two points.
cv::Mat1b trace_cut(const cv::Mat1b& floor, cv::Point2d from, cv::Point2d to) {
  const double length = cv::norm(to - from);
  const cv::Point2d along = (to - from) / length;
  cv::Mat1b band(floor.size(), 0);
  std::vector<cv::Point> given;
  for (cv::Point cell; cell.y < floor.rows; ++cell.y) {
    for (cell.x = 0; cell.x < floor.cols; ++cell.x) {
      const cv::Point2d offset = cv::Point2d(cell) - from;
      if (!floor(cell) || std::abs(along.cross(offset)) > 1) continue;
      band(cell) = 1;
      if (along.dot(offset) > -1 && along.dot(offset) < length + 1) given.push_back(cell);
    }
  }
  for (const cv::Point cell : given) {
    if (band(cell) == 1) cv::floodFill(band, cell, 2, nullptr, 0, 0, 8);
  }
  return band == 2;
}

cv::Mat1b mask_in(cv::Rect window, const PlaceFloor& floor) {
  cv::Mat1b mask(window.size(), 0);
  floor.mask.copyTo(mask(floor.window - window.tl()));
  return mask;
}

}  // namespace

DividedFloor::DividedFloor(const PlaceFloor& floor, cv::Point2d from, cv::Point2d to) : window_(floor.window) {
  if (window_.empty()) return;
  from -= cv::Point2d(window_.tl());
  to -= cv::Point2d(window_.tl());
  const cv::Mat1b solid = without_holes(floor.mask);
  const cv::Mat1b cut = trace_cut(solid, from, to);
  const cv::Mat1b beside = morph(cut, cv::MORPH_DILATE, 1);
  cv::Mat1i pieces;
  std::vector<int> lean(cv::connectedComponents(solid & ~cut, pieces, 4));
  const auto side = [&](cv::Point2d cell) { return (to - from).cross(cell - from) > 0 ? 1 : -1; };
  for (cv::Point cell; cell.y < cut.rows; ++cell.y) {
    for (cell.x = 0; cell.x < cut.cols; ++cell.x) lean[pieces(cell)] += beside(cell) ? side(cell) : 0;
  }

  cv::Mat1b left(cut.size(), 0);
  cv::Mat1b right(cut.size(), 0);
  for (cv::Point cell; cell.y < cut.rows; ++cell.y) {
    for (cell.x = 0; cell.x < cut.cols; ++cell.x) {
      const int leaning = cut(cell) ? side(cell) : solid(cell) ? lean[pieces(cell)] : 0;
      if (leaning != 0) (leaning > 0 ? right : left)(cell) = 255;
    }
  }
  if (cv::countNonZero(left) > cv::countNonZero(right)) std::swap(left, right);
  divide(left, right);
}

DividedFloor::DividedFloor(const PlaceFloor& cut_off, const PlaceFloor& rest) : window_(cut_off.window | rest.window) {
  const cv::Mat1b own = mask_in(window_, cut_off);
  divide(own, mask_in(window_, rest) & ~own);
}

void DividedFloor::divide(const cv::Mat1b& cut_off, const cv::Mat1b& rest) {
  if (cv::countNonZero(cut_off) == 0 || cv::countNonZero(rest) == 0) return;
  const cv::Mat1b nearer = distance_to(cut_off) < distance_to(rest);
  depths_ = distance_to(~nearer) - distance_to(nearer);
}

float DividedFloor::depth(cv::Point cell) const {
  if (depths_.empty()) return 0;
  cell -= window_.tl();
  return depths_(std::clamp(cell.y, 0, depths_.rows - 1), std::clamp(cell.x, 0, depths_.cols - 1));
}

}  // namespace rsmap::sensors
