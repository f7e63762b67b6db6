#include "categories.hpp"

#include <algorithm>
#include <numeric>

namespace rsmap::simulator {
namespace {

using Odds = std::array<float, category_names.size()>;
using enum Category;

// Each table is in the order of Category.
constexpr Odds usual_areas_m2{40, 14, 55, 28, 45, 14, 6, 7, 28, 14};
/// The standard deviation of the area's logarithm.
constexpr Odds area_spreads{1, 0.4F, 0.5F, 0.45F, 0.5F, 0.45F, 0.5F, 0.7F, 0.45F, 0.35F};
/// The factor on a category's odds if no door of the room is on a hallway.
constexpr Odds back_room_odds{0, 0.6F, 0.2F, 0.4F, 0.7F, 0.7F, 1.5F, 4, 0.4F, 1.5F};

// The mix of rooms in each kind of wing.
constexpr Odds office_wing{0, 20, 3, 2, 0.1F, 1, 1.5F, 1.5F, 0.2F, 0};
constexpr Odds research_wing{0, 5, 1, 1, 10, 0.4F, 1, 3, 0.1F, 0};
constexpr Odds shared_wing{0, 1, 0.5F, 8, 0.2F, 3, 3, 2, 2, 0};
constexpr Odds hostel_wing{0, 0.4F, 0, 0.3F, 0, 1.5F, 4, 1, 2, 20};
constexpr Odds home{0, 1, 0, 0, 0, 3, 3, 1.5F, 4, 5};

struct Affinity {
  Category one;
  Category other;
  float factor;
};

/// Between rooms that share a door.
constexpr std::array affinities{Affinity{office, office, 2.5F},         Affinity{office, open_office, 2},
                                Affinity{laboratory, laboratory, 3},    Affinity{laboratory, storage, 4},
                                Affinity{kitchen, living_room, 5},      Affinity{kitchen, storage, 2.5F},
                                Affinity{kitchen, meeting_room, 2},     Affinity{bedroom, bathroom, 4},
                                Affinity{bedroom, living_room, 2},      Affinity{kitchen, kitchen, 0.05F},
                                Affinity{kitchen, bathroom, 0.15F},     Affinity{bedroom, bedroom, 0.3F},
                                Affinity{bathroom, office, 0.1F},       Affinity{bathroom, open_office, 0.2F},
                                Affinity{bathroom, meeting_room, 0.1F}, Affinity{bathroom, laboratory, 0.1F},
                                Affinity{bedroom, kitchen, 0.3F},       Affinity{meeting_room, open_office, 3}};

float affinity(Category a, Category b) {
  const auto* found = std::ranges::find_if(
      affinities, [&](const Affinity& pair) { return std::minmax(pair.one, pair.other) == std::minmax(a, b); });
  return found == affinities.end() ? 1 : found->factor;
}

/// Each doorway is painted in halves, so the places on its sides touch.
std::map<int, UsedPlace> measure_places(const World& world) {
  constexpr int step = 2;
  std::map<int, UsedPlace> places;
  for (int y = step; y < world.places.rows; y += step) {
    for (int x = step; x < world.places.cols; x += step) {
      const int number = world.places(y, x);
      if (number == 0) continue;
      UsedPlace& place = places[number];
      place.area_m2 += step * step * World::pixel_m * World::pixel_m;
      place.bounds |= cv::Rect(x, y, 1, 1);
      if (world.materials(y, x) != static_cast<uchar>(Material::doorway)) continue;
      for (const int other : {world.places(y - step, x), world.places(y, x - step)}) {
        if (other == 0 || other == number || std::ranges::count(place.neighbours, other) > 0) continue;
        place.neighbours.push_back(other);
        places[other].neighbours.push_back(number);
      }
    }
  }
  return places;
}

size_t draw(const Odds& odds, Random& random) {
  Odds sums;
  std::partial_sum(odds.begin(), odds.end(), sums.begin());
  return std::min<size_t>(std::ranges::upper_bound(sums, random.between(0, sums.back())) - sums.begin(),
                          sums.size() - 1);
}

/// The wing of each hallway. Rooms without one take that of number 0.
std::map<int, Odds> choose_wings(const World& world, Random& random) {
  const bool has_hallway = std::ranges::any_of(world.uses, [](const auto& use) { return use.second == Use::hallway; });
  const float kind = random.between(0, 1);
  const Odds& usual = !has_hallway ? home : kind < 0.6F ? office_wing : kind < 0.85F ? research_wing : hostel_wing;
  std::map<int, Odds> wings{{0, usual}};
  for (const auto& [number, use] : world.uses) {
    if (use == Use::hallway) wings[number] = random.chance(0.2F) ? shared_wing : usual;
  }
  return wings;
}

}  // namespace

float usual_area_m2(Category category) { return usual_areas_m2[static_cast<size_t>(category)]; }

std::map<int, UsedPlace> assign_categories(const World& world, Random& random) {
  constexpr int gibbs_sweeps = 5;
  std::map<int, UsedPlace> places = measure_places(world);
  const std::map<int, Odds> wings = choose_wings(world, random);
  for (int sweep = 0; sweep < gibbs_sweeps; ++sweep) {
    for (auto& [number, place] : places) {
      if (wings.contains(number)) continue;
      const auto hallway = std::ranges::find_if(place.neighbours, [&](int other) { return wings.contains(other); });
      const bool is_back_room = hallway == place.neighbours.end();
      Odds odds = wings.at(is_back_room ? 0 : *hallway);
      for (size_t index = 0; index < odds.size(); ++index) {
        const float deviation = std::log(place.area_m2 / usual_areas_m2[index]) / area_spreads[index];
        // Any room may be put to an odd use.
        odds[index] *= (std::exp(-deviation * deviation / 2) + 0.003F) / area_spreads[index];
        if (is_back_room && wings.size() > 1) odds[index] *= back_room_odds[index];
        for (const int other : place.neighbours)
          odds[index] *= affinity(static_cast<Category>(index), places.at(other).category);
      }
      place.category = static_cast<Category>(draw(odds, random));
    }
  }
  return places;
}

}  // namespace rsmap::simulator
