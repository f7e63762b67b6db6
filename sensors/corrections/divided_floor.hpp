#pragma once

#include "corrections/floor.hpp"

namespace rsmap::sensors {

/// Floor in two parts, of which one is said to be cut off. A cell in neither goes with the nearer.
class DividedFloor {
 public:
  /// Cuts off the smaller side of a line, in pixels, that is carried on to the place's walls. Where the line would
  /// cross the place again further on, as in the other arm of a U, it stays whole.
  DividedFloor(const PlaceFloor& floor, cv::Point2d from, cv::Point2d to);
  DividedFloor(const PlaceFloor& cut_off, const PlaceFloor& rest);

  [[nodiscard]] bool is_cut_off(cv::Point cell) const { return depth(cell) > 0; }
  /// How many cells it is from the border between the parts: negative unless it is cut off.
  [[nodiscard]] float depth(cv::Point cell) const;

 private:
  void divide(const cv::Mat1b& cut_off, const cv::Mat1b& rest);

  cv::Rect window_;
  cv::Mat1f depths_;
};

}  // namespace rsmap::sensors
