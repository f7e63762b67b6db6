#pragma once

#include <vector>

#include "random.hpp"

// A building is planned as axis-aligned boxes in metres, then bent and turned.
namespace rsmap::simulator {

/// What one building's architect and tenants prefer.
struct Style {
  float room_width_m;
  float room_depth_m;
  float hallway_width_m;
  float wall_m;
  float door_width_m;
  /// Chances, each for one door, wall or room.
  float wide_door, open_front, door_leaf, side_door, glass_wall, faint_patch, worn_wall, window, locked, sealed;
  /// 0 is unfurnished, and 1 a crowded office.
  float clutter;
  /// How many shelves and screens stand out into rooms, from 0 to 1.
  float dividers;
  /// The share of furniture that a laser sees only the legs of.
  float leggy;
};

enum class Use { room, hallway, solid };

struct Cell {
  /// Up to the middle of its walls.
  cv::Rect2f box;
  Use use;
  /// Up to the faces of its walls.
  cv::Rect2f floor;
  /// Counted from 1. Cells that are open to each other share one.
  int place = 0;
  bool is_open_plan = false;
};

enum class Material : uchar { outside, floor, doorway, wall, glass, furniture };

struct Shape {
  std::vector<cv::Point2f> outline;
  Material material;
  /// 0 leaves the place beneath as it is.
  int place = 0;
};

inline Shape box_shape(cv::Rect2f box, Material material, int place = 0) {
  return {{box.tl(), {box.br().x, box.y}, box.br(), {box.x, box.br().y}}, material, place};
}

struct Building {
  std::vector<Cell> cells;
  /// Later shapes cover earlier ones.
  std::vector<Shape> shapes;
  /// Furniture keeps out of these.
  std::vector<cv::Rect2f> doorways;

  void add(cv::Rect2f box, Material material, int place = 0) { shapes.push_back(box_shape(box, material, place)); }
  void add(const cv::RotatedRect& box, Material material) {
    shapes.push_back({std::vector<cv::Point2f>(4), material});
    box.points(shapes.back().outline.data());
  }
};

inline cv::Rect2f grown(cv::Rect2f box, float by) {
  return {box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

/// Swaps x and y if `swap`, so that code for one axis serves both.
inline cv::Rect2f transposed(cv::Rect2f box, bool swap) {
  return swap ? cv::Rect2f(box.y, box.x, box.height, box.width) : box;
}

std::vector<Cell> lay_out(const Style& style, Random& random);
/// Builds the floors and walls of the cells, with doors that make every place reachable.
Building construct(std::vector<Cell> cells, const Style& style, Random& random);
void furnish(Building& building, const Style& style, Random& random);
void distort(Building& building, Random& random);

}  // namespace rsmap::simulator
