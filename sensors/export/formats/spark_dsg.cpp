#include <algorithm>

#include "export/colours.hpp"
#include "export/formats/formats.hpp"
#include "export/json.hpp"

// The layout of Spark-DSG 1.1.3. Its rooms are our places, and its places are our waypoints.
namespace rsmap::sensors {
namespace {

struct Layer {
  const char* name;
  int number;
  char letter;
  const char* attributes;

  /// A node's id is a letter and a number.
  [[nodiscard]] std::uint64_t node(std::uint64_t index) const {
    return static_cast<std::uint64_t>(letter) << 56 | index;
  }
  [[nodiscard]] Json key() const { return {{"layer", number}, {"partition", 0}}; }
};

constexpr Layer objects{"OBJECTS", 2, 'O', "ObjectNodeAttributes"};
constexpr Layer places{"PLACES", 3, 'p', "PlaceNodeAttributes"};
constexpr Layer rooms{"ROOMS", 4, 'R', "RoomNodeAttributes"};
constexpr Layer buildings{"BUILDINGS", 5, 'B', "SemanticNodeAttributes"};
constexpr std::uint32_t no_label = UINT32_MAX;

Json on_floor(cv::Point2d point) { return {rounded(point.x), rounded(point.y), 0.0}; }
Json rotation(double yaw) { return {{"w", std::cos(yaw / 2)}, {"x", 0.0}, {"y", 0.0}, {"z", std::sin(yaw / 2)}}; }

/// The library takes a box with a side of 0 for invalid, so what a flat map cannot measure is this thin.
constexpr double thin_m = 0.01;

Json box(const char* type, cv::Point2d middle, cv::Point2d size, double yaw) {
  return {{"type", type},
          {"dimensions", {std::max(rounded(size.x), thin_m), std::max(rounded(size.y), thin_m), thin_m}},
          {"world_P_center", on_floor(middle)},
          {"world_R_center", rotation(yaw)}};
}

Json box_of_cells(const OccupancyGrid& grid, cv::Rect cells) {
  return box(grid.origin_yaw == 0 ? "AABB" : "RAABB",
             (corner_in_map(grid, cells.tl()) + corner_in_map(grid, cells.br())) / 2,
             cv::Point2d(cells.width, cells.height) * grid.resolution_m, grid.origin_yaw);
}

Json box_of_outline(const SceneObject& object) {
  const double yaw = object.yaw.value_or(0);
  std::vector<cv::Point2d> corners;
  for (const std::vector<Ring>& polygon : object.outline) {
    for (const cv::Point2d corner : polygon[0]) corners.push_back(OccupancyGrid::rotated(corner, -yaw));
  }
  const auto [least, most] = bounds_of(corners);
  Json json = box("RAABB", OccupancyGrid::rotated((least + most) / 2, yaw), most - least, yaw);
  if (object.height_m > thin_m) {
    json["dimensions"][2] = rounded(*object.height_m);
    json["world_P_center"][2] = rounded(*object.height_m / 2);
  }
  return json;
}

class SceneGraph {
 public:
  /// Returns its attributes.
  Json& add_node(const Layer& layer, std::uint64_t index, const std::string& name, cv::Point2d position_m, int colour) {
    Json& node = nodes_.emplace_back(layer.key());
    node["id"] = layer.node(index);
    return node["attributes"] = {
               {"type", layer.attributes},
               {"name", name},
               {"position", on_floor(position_m)},
               {"color", {{"r", colour >> 16}, {"g", colour >> 8 & 255}, {"b", colour & 255}, {"a", 255}}},
               {"bounding_box", box("INVALID", {}, {}, 0)},
               {"semantic_label", no_label},
               {"semantic_feature", {{"rows", 0}, {"cols", 0}, {"data", nullptr}}},
               {"is_active", false},
               {"is_predicted", false},
               {"last_update_time_ns", 0},
               {"metadata", Json::object()}};
  }

  Json& add_thing(const Layer& layer, const Thing& thing, int colour) {
    Json& attributes = add_node(layer, thing.id, thing.title(), thing.position_m, colour);
    auto& types = types_[layer.number];
    attributes["semantic_label"] = types.try_emplace(thing.type, types.size()).first->second;
    attributes["metadata"]["type"] = thing.type;
    set_known(attributes["metadata"], "type_p", thing.type_p);
    return attributes;
  }

  /// Returns the metadata of the one edge that the two may have.
  Json& join(std::uint64_t source, std::uint64_t target, std::optional<double> weight = {}) {
    Json& edge = edges_[{source, target}];
    if (edge.is_null()) {
      const Json info{{"type", "EdgeAttributes"},
                      {"weight", rounded(weight.value_or(1))},
                      {"weighted", weight.has_value()},
                      {"metadata", Json::object()}};
      edge = {{"source", source}, {"target", target}, {"info", info}};
    }
    return edge["info"]["metadata"];
  }

  [[nodiscard]] std::string text(Json metadata) const {
    Json file{{"SPARK_DSG_header", {{"project_name", "main"}, {"version", {{"major", 1}, {"minor", 1}, {"patch", 3}}}}},
              {"directed", false},
              {"multigraph", false},
              {"nodes", nodes_},
              {"edges", Json::array()}};
    for (const auto& [ends, edge] : edges_) file["edges"].push_back(edge);
    for (const Layer& layer : {objects, places, rooms, buildings}) {
      file["layer_keys"].push_back(layer.key());
      file["layer_names"][layer.name] = layer.key();
    }
    for (const auto& [layer, types] : types_) {
      Json& names = metadata["labelspaces"]["_l" + std::to_string(layer) + "p0"];
      for (const auto& [type, label] : types) names.push_back({label, type});
    }
    file["metadata"] = std::move(metadata);
    return json_text(file) + "\n";
  }

 private:
  std::vector<Json> nodes_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, Json> edges_;
  /// Each layer's semantic labels.
  std::map<int, std::map<std::string, size_t>> types_;
};

void add_rooms(SceneGraph& graph, const Scene& scene) {
  const cv::Point2d middle = corner_in_map(scene.grid, (scene.window.tl() + scene.window.br()) / 2);
  graph.add_node(buildings, 0, scene.name, middle, colours::ink)["bounding_box"] =
      box_of_cells(scene.grid, scene.window);
  for (const auto& [id, place] : scene.places) {
    Json& room = graph.add_thing(rooms, place, place.colour);
    if (!place.box.empty()) room["bounding_box"] = box_of_cells(scene.grid, place.box);
    room["semantic_class_probabilities"] = Json::object();
    set_known(room["semantic_class_probabilities"], place.type.c_str(), place.type_p);
    room["metadata"]["area_m2"] = rounded(place.area_m2);
    room["metadata"]["outline"] = Json::parse(outline_geojson(place.outline, scene.grid));
    graph.join(buildings.node(0), rooms.node(id));
  }
  for (const SceneConnector& way : scene.connectors) {
    if (way.place1 == way.place2 || !scene.places.contains(way.place1) || !scene.places.contains(way.place2)) continue;
    graph.join(rooms.node(std::min(way.place1, way.place2)), rooms.node(std::max(way.place1, way.place2)))["connectors"]
        .push_back({{"id", way.id}, {"type", way.type}, {"width_m", rounded(way.width_m)}});
  }
}

void add_waypoints(SceneGraph& graph, const RouteGraph& routes) {
  const Json unused{{"num_basis_points", 0},
                    {"voxblox_mesh_connections", Json::array()},
                    {"pcl_mesh_connections", Json::array()},
                    {"mesh_vertex_labels", Json::array()},
                    {"deformation_connections", Json::array()},
                    {"real_place", true},
                    {"active_frontier", false},
                    {"anti_frontier", false},
                    {"frontier_scale", on_floor({})},
                    {"num_frontier_voxels", 0},
                    {"need_cleanup", false},
                    {"orientation", rotation(0)}};
  for (size_t index = 0; index < routes.waypoints.size(); ++index) {
    const Waypoint& waypoint = routes.waypoints[index];
    Json& place = graph.add_node(places, index, waypoint.connector ? waypoint.connector->title() : "",
                                 waypoint.position_m, colours::route);
    place.update(unused);
    place["distance"] = rounded(waypoint.clearance_m);
    graph.join(rooms.node(waypoint.place), places.node(index));
  }
  for (const Leg& leg : routes.legs) graph.join(places.node(leg.from), places.node(leg.to), leg.clearance_m);
}

/// Each hangs on the nearest waypoint of its place.
void add_objects(SceneGraph& graph, const Scene& scene, const RouteGraph& routes) {
  for (const SceneObject& object : scene.objects) {
    Json& node = graph.add_thing(objects, object, object.colour);
    const double yaw = object.yaw.value_or(0);
    if (object.width_m) node["bounding_box"] = box("RAABB", object.position_m, {*object.width_m, 0}, yaw);
    if (!object.outline.empty()) {
      node["bounding_box"] = box_of_outline(object);
      node["metadata"]["outline"] = Json::parse(polygons_geojson(object.outline));
    }
    node.update({{"mesh_connections", Json::array()}, {"registered", false}, {"world_R_object", rotation(yaw)}});
    const auto parent = std::ranges::min_element(routes.waypoints, {}, [&](const Waypoint& waypoint) {
      return std::pair(waypoint.place != object.place, cv::norm(waypoint.position_m - object.position_m));
    });
    if (parent != routes.waypoints.end() && parent->place == object.place) {
      graph.join(places.node(parent - routes.waypoints.begin()), objects.node(object.id));
    }
  }
}

}  // namespace

std::string spark_dsg_json(const Scene& scene, const RouteGraph& routes) {
  SceneGraph graph;
  add_rooms(graph, scene);
  add_waypoints(graph, routes);
  add_objects(graph, scene, routes);
  return graph.text({{"map", scene.name}, {"frame", scene.frame}});
}

}  // namespace rsmap::sensors
