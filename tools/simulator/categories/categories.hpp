#pragma once

#include <array>
#include <string_view>

#include "world.hpp"

// What the places of a simulated building are used for, and what stands in them.
namespace rsmap::simulator {

enum class Category {
  corridor,
  office,
  open_office,
  meeting_room,
  laboratory,
  kitchen,
  bathroom,
  storage,
  living_room,
  bedroom
};

/// As queries/categories.sql lists them.
constexpr std::array<std::string_view, 10> category_names{"corridor",    "office",  "open_office", "meeting_room",
                                                          "laboratory",  "kitchen", "bathroom",    "storage",
                                                          "living_room", "bedroom"};

inline std::string_view name_of(Category category) { return category_names[static_cast<size_t>(category)]; }

struct UsedPlace {
  Category category = Category::corridor;
  float area_m2 = 0;
  /// Around its pixels of World::places.
  cv::Rect bounds;
  /// The places that its doors lead to.
  std::vector<int> neighbours;
};

/// Every place of the world, by its number in World::places. Hallways are corridors. A room's category follows from its
/// size, its neighbours, and the kind of wing that it lies in.
std::map<int, UsedPlace> assign_categories(const World& world, Random& random);

struct ObjectKind {
  /// COCO's name, if it has one.
  std::string_view name;
  /// The usual longest side.
  float size_m;
  /// How many a place of each category and of the usual size holds, on average.
  std::array<float, category_names.size()> mean_count;
};

const std::vector<ObjectKind>& object_kinds();

struct TypicalObject {
  const ObjectKind* kind;
  float size_m;
  /// A pixel of the world, within the place.
  cv::Point pixel;
};

/// Draws the objects of the place with that number. They are not painted into the world.
std::vector<TypicalObject> typical_objects(const World& world, int number, const UsedPlace& place, Random& random);

/// The area that a place of the category most often has.
float usual_area_m2(Category category);

}  // namespace rsmap::simulator
