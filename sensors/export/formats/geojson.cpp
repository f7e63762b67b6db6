#include <fmt/format.h>

#include "export/formats/formats.hpp"
#include "export/json.hpp"

// Nav2's route server takes every Point for a node and every line for a one-way edge, and passes over other shapes.
// It keeps `metadata`, in which it refuses null.
namespace rsmap::sensors {
namespace {

Json position(cv::Point2d point) { return {rounded(point.x), rounded(point.y)}; }

std::string feature(const Json& properties, const std::string& geometry) {
  return fmt::format(R"({{"type":"Feature","properties":{},"geometry":{}}})", json_text(properties), geometry);
}

std::string geometry(const char* type, const Json& coordinates) {
  return fmt::format(R"({{"type":"{}","coordinates":{}}})", type, json_text(coordinates));
}

/// `class` is what Nav2's semantic scorer reads.
Json metadata_in(const ScenePlace& place, double clearance_m) {
  Json metadata{{"class", place.type}, {"place_id", place.id}, {"clearance_m", rounded(clearance_m)}};
  set_known(metadata, "name", place.name);
  return metadata;
}

std::string node_feature(const Scene& scene, const Waypoint& waypoint, size_t id) {
  Json metadata = metadata_in(scene.places.at(waypoint.place), waypoint.clearance_m);
  metadata["role"] = waypoint.is_centre ? "place" : waypoint.connector ? "connector" : "waypoint";
  if (const SceneConnector* connector = waypoint.connector) {
    metadata["class"] = connector->type;
    metadata["connector_id"] = connector->id;
    metadata["width_m"] = rounded(connector->width_m);
  }
  return feature({{"id", id}, {"kind", "node"}, {"frame", scene.frame}, {"metadata", metadata}},
                 geometry("Point", position(waypoint.position_m)));
}

Json properties_of(const Thing& thing, const std::string& kind) {
  Json properties{{"kind", kind}, {kind + "_id", thing.id}, {"type", thing.type}};
  set_known(properties, "name", thing.name);
  set_known(properties, "type_p", thing.type_p);
  return properties;
}

std::string object_feature(const SceneObject& object) {
  Json properties = properties_of(object, "object");
  set_known(properties, "place_id", object.place);
  set_known(properties, "yaw", object.yaw);
  set_known(properties, "width_m", object.width_m);
  set_known(properties, "height_m", object.height_m);
  if (!object.outline.empty()) return feature(properties, polygons_geojson(object.outline));
  return feature(properties, geometry("MultiPoint", Json::array({position(object.position_m)})));
}

/// Not a line, which would be taken for an edge.
std::string track_feature(const SceneTrack& track) {
  Json properties = properties_of(track, "track");
  Json points = Json::array();
  for (const cv::Point2d point : track.path_m) points.push_back(position(point));
  for (const double time_s : track.times_s) properties["times_s"].push_back(rounded(time_s));
  return feature(properties, geometry("MultiPoint", points));
}

}  // namespace

std::string route_geojson(const Scene& scene, const RouteGraph& routes) {
  std::vector<std::string> features;
  for (const Waypoint& waypoint : routes.waypoints) features.push_back(node_feature(scene, waypoint, features.size()));
  for (const Leg& leg : routes.legs) {
    const Json metadata = metadata_in(scene.places.at(leg.place), leg.clearance_m);
    for (const auto& [start, end] : {std::pair(leg.from, leg.to), std::pair(leg.to, leg.from)}) {
      const Json line{position(routes.waypoints[start].position_m), position(routes.waypoints[end].position_m)};
      features.push_back(feature(
          {{"id", features.size()}, {"kind", "edge"}, {"startid", start}, {"endid", end}, {"metadata", metadata}},
          geometry("MultiLineString", Json::array({line}))));
    }
  }
  for (const auto& [id, place] : scene.places) {
    Json properties = properties_of(place, "place");
    properties["area_m2"] = rounded(place.area_m2);
    features.push_back(feature(properties, outline_geojson(place.outline, scene.grid)));
  }
  for (const SceneObject& object : scene.objects) features.push_back(object_feature(object));
  for (const SceneTrack& track : scene.tracks) features.push_back(track_feature(track));
  return fmt::format("{{\"type\":\"FeatureCollection\",\"name\":{},\"frame\":{},\"features\":[\n{}\n]}}\n",
                     json_text(scene.name), json_text(scene.frame), fmt::join(features, ",\n"));
}

}  // namespace rsmap::sensors
