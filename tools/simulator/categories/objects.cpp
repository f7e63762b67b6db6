#include "categories.hpp"

namespace rsmap::simulator {
namespace {

int poisson(float mean, Random& random) {
  int count = -1;
  for (float time = 0; time <= mean; time -= std::log(random.between(1e-7F, 1))) ++count;
  return count;
}

}  // namespace

const std::vector<ObjectKind>& object_kinds() {
  // clang-format off
  static const std::vector<ObjectKind> kinds{
      //                       corridor office open   meeting lab    kitchen bath   storage living bedroom
      {"chair",        0.85F, {0.2F,   1.8F,  8,     8,      4,     2.5F,   0.02F, 0.3F,   1.5F,  0.5F}},
      {"desk",         1.5F,  {0.01F,  1.4F,  7,     0.2F,   1.5F,  0.01F,  0,     0.05F,  0.1F,  0.4F}},
      {"dining table", 1.6F,  {0.02F,  0.1F,  0.3F,  1.5F,   0.2F,  0.9F,   0,     0.02F,  0.6F,  0.02F}},
      {"workbench",    2,     {0,      0.01F, 0.02F, 0,      3,     0.02F,  0,     0.2F,   0,     0}},
      {"couch",        2,     {0.1F,   0.05F, 0.2F,  0.1F,   0.02F, 0.05F,  0,     0.02F,  1.5F,  0.1F}},
      {"bed",          2,     {0,      0,     0,     0,      0,     0,      0,     0.01F,  0.03F, 1.3F}},
      {"toilet",       0.7F,  {0,      0,     0,     0,      0,     0,      1.4F,  0,      0,     0.01F}},
      {"sink",         0.55F, {0.01F,  0.01F, 0.02F, 0.02F,  0.6F,  1.1F,   1.3F,  0.1F,   0.02F, 0.05F}},
      {"refrigerator", 1.7F,  {0.01F,  0.02F, 0.05F, 0.03F,  0.4F,  1.1F,   0,     0.1F,   0.05F, 0.03F}},
      {"oven",         0.8F,  {0,      0,     0,     0,      0.1F,  0.7F,   0,     0.01F,  0.01F, 0}},
      {"microwave",    0.5F,  {0,      0.02F, 0.05F, 0.02F,  0.1F,  0.9F,   0,     0.02F,  0.02F, 0.02F}},
      {"tv",           0.7F,  {0.05F,  1.3F,  7,     0.9F,   2,     0.05F,  0,     0.1F,   0.9F,  0.3F}},
      {"laptop",       0.35F, {0,      0.6F,  2.5F,  0.5F,   1,     0.03F,  0,     0.03F,  0.2F,  0.2F}},
      {"keyboard",     0.45F, {0,      1.1F,  6,     0.1F,   1.5F,  0,      0,     0.1F,   0.03F, 0.1F}},
      {"whiteboard",   1.6F,  {0.1F,   0.5F,  1.2F,  1.3F,   0.8F,  0.05F,  0,     0.03F,  0.02F, 0.01F}},
      {"printer",      0.6F,  {0.15F,  0.25F, 0.7F,  0.03F,  0.2F,  0.01F,  0,     0.3F,   0.02F, 0.02F}},
      {"shelf",        1.8F,  {0.1F,   1,     2,     0.2F,   2.5F,  0.6F,   0.2F,  3,      0.9F,  0.7F}},
      {"box",          0.5F,  {0.15F,  0.3F,  0.8F,  0.1F,   2.5F,  0.2F,   0.05F, 4,      0.1F,  0.2F}},
      {"book",         0.25F, {0.02F,  3,     4,     0.2F,   0.8F,  0.1F,   0.02F, 0.5F,   2.5F,  1.5F}},
      {"potted plant", 0.7F,  {0.5F,   0.4F,  1.5F,  0.4F,   0.05F, 0.3F,   0.1F,  0.01F,  1.2F,  0.3F}},
      {"cup",          0.1F,  {0.01F,  0.7F,  3,     0.6F,   0.2F,  3,      0.3F,  0.05F,  0.5F,  0.2F}},
      {"bottle",       0.25F, {0.02F,  0.3F,  1.5F,  0.6F,   4,     2.5F,   1.5F,  1,      0.3F,  0.3F}},
      {"fire extinguisher", 0.5F, {0.8F, 0.01F, 0.3F, 0.05F, 0.8F,  0.3F,   0,     0.1F,   0.02F, 0}}};
  // clang-format on
  return kinds;
}

std::vector<TypicalObject> typical_objects(const World& world, int number, const UsedPlace& place, Random& random) {
  constexpr int most_tries = 50;
  const float roominess = std::sqrt(place.area_m2 / usual_area_m2(place.category));
  std::vector<TypicalObject> objects;
  for (const ObjectKind& kind : object_kinds()) {
    int wanted = poisson(kind.mean_count[static_cast<size_t>(place.category)] * roominess, random);
    for (int tries = wanted * most_tries; wanted > 0 && tries > 0; --tries) {
      const cv::Point pixel = random.inside(place.bounds);
      if (world.places(pixel) != number) continue;
      objects.push_back({&kind, kind.size_m * std::exp(random.noise(0.15F)), pixel});
      --wanted;
    }
  }
  return objects;
}

}  // namespace rsmap::simulator
