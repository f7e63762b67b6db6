#include "streets/street_cloud.hpp"

#include <algorithm>

namespace rsmap::simulator {

const char* segment_type_of(const StreetHit& hit) {
  switch (hit.type) {
    case StreetClass::ground:
      return name_of(hit.zone);
    case StreetClass::building:
      return "wall";
    case StreetClass::crown:
    case StreetClass::bush:
      return "foliage";
    case StreetClass::sign:
      return "pole";
    case StreetClass::clutter:
      return "other";
    default:
      return name_of(hit.type);
  }
}

sensors::Cloud cloud_of(const std::vector<LidarReturn>& returns) {
  sensors::Cloud cloud;
  std::vector<std::string>& names = cloud.label_names;
  for (const LidarReturn& one : returns) {
    const std::string_view type = segment_type_of(one.hit);
    cloud.points.emplace_back(one.point);
    cloud.labels.push_back(std::ranges::find(names, type) - names.begin());
    if (cloud.labels.back() == names.size()) names.emplace_back(type);
  }
  return cloud;
}

}  // namespace rsmap::simulator
