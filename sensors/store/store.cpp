#include "store/store.hpp"

#include <fmt/core.h>

#include <optional>

#include "features/features.hpp"
#include "grid/codecs.hpp"
#include "store/footprints.hpp"
#include "store/schema.hpp"

namespace rsmap::sensors {
namespace {

/// Inserts rows that have the same key columns and the same features.
class FeatureTable {
 public:
  FeatureTable(Database& database, std::string_view name, std::string_view keys)
      : database_(database), name_(name), keys_(keys) {}

  template <class... Keys>
  void insert(const Features& features, const Keys&... keys) {
    if (!insert_) {
      std::string columns(keys_);
      std::string parameters = "?";
      for (const Feature& feature : features) columns += fmt::format(", {}", feature.column);
      for (size_t i = 1; i < sizeof...(keys) + features.size(); ++i) parameters += ", ?";
      insert_ = database_.prepare(fmt::format("INSERT INTO {} ({}) VALUES ({})", name_, columns, parameters));
    }
    insert_->with(keys...);
    int index = sizeof...(keys);
    for (const Feature& feature : features) insert_->bind(++index, feature.value);
    insert_->finish();
  }

 private:
  Database& database_;
  std::string_view name_;
  std::string_view keys_;
  std::optional<Statement> insert_;
};

void add_grid(Database& database, std::int64_t id, const OccupancyGrid& grid) {
  const std::string png = encode_png(grid.cells);
  database.prepare("INSERT INTO grid VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
      .with(id, grid.cells.cols, grid.cells.rows, grid.resolution_m, grid.origin_m.x, grid.origin_m.y, grid.origin_yaw,
            Blob(png.begin(), png.end()))
      .finish();
}

}  // namespace

PrimitiveTable::PrimitiveTable(Database& database, std::int64_t map_id)
    : insert_(database.prepare("INSERT INTO primitive (id, map_id, kind, x, y) VALUES (?, ?, ?, ?, ?)")),
      map_id_(map_id),
      last_id_(std::get<std::int64_t>(database.execute("SELECT coalesce(max(id), 0) FROM primitive").rows[0][0])) {}

std::int64_t PrimitiveTable::add(std::string_view kind, cv::Point2d position) {
  insert_.with(++last_id_, map_id_, kind, position.x, position.y).finish();
  return last_id_;
}

std::int64_t store_grid(Database& database, const std::string& name, const std::string& source,
                        const OccupancyGrid& grid) {
  const FloorPlan plan = make_floor_plan(grid);
  const VoronoiGraph graph = make_voronoi_graph(plan);
  create_schema(database);
  const std::int64_t map_id = add_map(database, name, source);
  add_grid(database, map_id, grid);

  const auto to_map = [&](cv::Point2f cell) { return grid.to_map(plan.to_grid(cell)); };
  PrimitiveTable primitives(database, map_id);
  const std::int64_t base = primitives.last_id();

  FeatureTable regions(database, "region", "id, map_id, runs");
  const std::vector<Features> of_region = region_features(grid, plan, graph);
  const std::vector<Blob> footprints = region_footprints(grid, plan, graph);
  for (size_t label = 1; label < graph.regions.size(); ++label) {
    const std::int64_t id = primitives.add("region", to_map(graph.regions[label].spot));
    regions.insert(of_region[label], id, map_id, footprints[label]);
  }

  FeatureTable passages(database, "passage", "id, map_id, region1, region2, yaw");
  FeatureTable sides(database, "passage_side", "passage_id, side");
  FeatureTable jambs(database, "passage_jamb", "passage_id, jamb");
  const std::vector<PassageFeatures> of_passage = passage_features(plan, graph);
  for (size_t i = 0; i < graph.passages.size(); ++i) {
    const Cut& cut = graph.passages[i].cut;
    const PassageFeatures& features = of_passage[i];
    const cv::Point2d along = to_map(cut.to) - to_map(cut.from);
    const std::int64_t id = primitives.add("passage", to_map(cut.middle()));
    passages.insert(features.own, id, map_id, base + features.regions[0], base + features.regions[1],
                    std::atan2(along.y, along.x));
    for (const int end : {0, 1}) {
      sides.insert(features.sides[end], id, end + 1);
      jambs.insert(features.jambs[end], id, end + 1);
    }
  }

  Statement wall = database.prepare("INSERT INTO shared_wall VALUES (?, ?, ?)");
  for (const auto& [pair, length_m] : shared_walls(plan, graph)) {
    wall.with(base + pair.first, base + pair.second, length_m).finish();
  }
  Statement sight = database.prepare("INSERT INTO sight VALUES (?, ?, ?)");
  for (const auto& [pair, m4] : sight_between_regions(graph)) {
    if (m4 > 0.1F) sight.with(base + pair.first, base + pair.second, m4).finish();
  }
  return map_id;
}

cv::Mat1i paint_regions(Database& database, std::int64_t map_id, cv::Size size, std::string_view column) {
  cv::Mat1i image(size, 0);
  Statement regions = database.prepare(
      fmt::format("SELECT p.{}, r.runs FROM region r JOIN primitive p ON p.id = r.id WHERE r.map_id = ?", column));
  for (regions.with(map_id); regions.step();) {
    const Value runs = regions.value(1);
    if (const auto* blob = std::get_if<Blob>(&runs))
      paint_footprint(*blob, static_cast<int>(regions.integer(0)), image);
  }
  return image;
}

}  // namespace rsmap::sensors
