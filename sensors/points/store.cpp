#include "points/store.hpp"

#include <fmt/format.h>

#include <map>

#include "points/blocks.hpp"
#include "points/origin.hpp"
#include "points/segments/segments.hpp"
#include "store/schema.hpp"
#include "store/store.hpp"

namespace rsmap::sensors {
namespace {

/// Floats tell centimetres apart up to here.
constexpr double widest_cloud_m = 100'000;
constexpr double most_voxels_across = 1e6;

constexpr std::array<const char*, 4> shape_names{"ground", "plane", "cylinder", "lump"};

/// Inserts rows whose values come in the order of the table's columns.
class RowInserter {
 public:
  /// Any columns after `last_column` are the user's own.
  RowInserter(Database& database, std::string_view table, std::string_view last_column)
      : insert_(prepare(database, table, last_column)) {}

  template <class... Values>
  void add(const Values&... values) {
    (insert_.bind(++bound_, values), ...);
  }
  void add_point(const cv::Point3d& point) { add(point.x, point.y, point.z); }
  void insert() {
    insert_.finish();
    bound_ = 0;
  }

 private:
  static Statement prepare(Database& database, std::string_view table, std::string_view last_column) {
    const auto [columns, marks] = database
                                      .query<std::string, std::string>(R"(
      SELECT group_concat(name), group_concat('?') FROM pragma_table_info(?1)
      WHERE cid <= (SELECT cid FROM pragma_table_info(?1) WHERE name = ?2))",
                                                                       table, last_column)
                                      .at(0);
    return database.prepare(fmt::format("INSERT INTO {} ({}) VALUES ({})", table, columns, marks));
  }

  Statement insert_;
  int bound_ = 0;
};

void refuse_unfit(const Cloud& cloud, double voxel_m) {
  if (!(voxel_m >= 0.001 && voxel_m <= 100)) throw Error("voxel must be from 0.001 to 100 metres");
  const double span_m = PointBounds(cloud.points).longest_side();
  const double limit_m = std::min(widest_cloud_m, most_voxels_across * voxel_m);
  if (!(span_m <= limit_m)) {
    throw Error(
        fmt::format("the cloud is {:.6g} m across, and the limit is {:.6g} m: is a point astray, or are these "
                    "not metres?",
                    span_m, limit_m));
  }
}

std::int64_t add_cloud_row(Database& database, std::int64_t map_id, const Cloud& cloud, const PointLattice& lattice,
                           double voxel_m) {
  const auto sensor = [&](double cv::Point3d::*axis) {
    return cloud.sensor_m ? std::optional(*cloud.sensor_m.*axis) : std::nullopt;
  };
  database.execute(R"(
    INSERT INTO cloud (map_id, number, time_ns, points, voxel_m, sensor_x, sensor_y, sensor_z, origin_x, origin_y,
                       origin_z, step_m)
    SELECT ?1, coalesce(max(number), 0) + 1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM cloud WHERE map_id = ?1)",
                   map_id, cloud.time_ns, std::ssize(cloud.points), voxel_m, sensor(&cv::Point3d::x),
                   sensor(&cv::Point3d::y), sensor(&cv::Point3d::z), lattice.origin_m.x, lattice.origin_m.y,
                   lattice.origin_m.z, lattice.step_m);
  return database.last_insert_rowid();
}

void add_features(RowInserter& row, const CloudSegment& segment) {
  row.add(segment.box.yaw, segment.box.length_m, segment.box.width_m);
  row.add_point(segment.spread.normal);
  row.add(segment.spread.axis.z, segment.spread.deviation_m[2], segment.radius_m, segment.whole_m);
  row.add(segment.height_m, segment.box.bottom_m, segment.box.top_m, segment.neighbours);
  for (const auto& scale : segment.surroundings) {
    for (const float value : scale.val) row.add(value);
  }
  const ColumnView& column = segment.column;
  row.add(column.top_m, column.bottom_m, column.fill, column.run_m, column.ground_seen, column.crowding);
  const UprightBox& cluster = segment.cluster_box;
  row.add(cluster.length_m, cluster.width_m, cluster.bottom_m, cluster.top_m, segment.cluster_scattered);
}

void add_looks(RowInserter& row, const Cloud& cloud, std::span<const int> points) {
  const auto add_mean = [&](bool is_absent, auto value) {
    if (is_absent) return row.add(nullptr);
    double sum = 0;
    for (const int point : points) sum += value(point);
    row.add(sum / static_cast<double>(points.size()));
  };
  add_mean(cloud.intensities.empty(), [&](int point) { return cloud.intensities[point]; });
  for (const int channel : {0, 1, 2}) {
    add_mean(cloud.colours.empty(), [&](int point) { return cloud.colours[point][channel]; });
  }
}

/// A few labelled points at its edge do not speak for a segment, unless the whole cloud is labelled as thinly.
void annotate(Database& database, const Cloud& cloud, const IndexGroups& by_segment, std::int64_t first_id) {
  const auto is_known = [&](std::uint16_t label) { return !cloud.label_names[label].empty(); };
  const double known_share =
      static_cast<double>(std::ranges::count_if(cloud.labels, is_known)) / static_cast<double>(cloud.labels.size());
  Statement insert = database.prepare("INSERT INTO annotation (primitive_id, type) VALUES (?, ?)");
  for (int segment = 0; segment < by_segment.size(); ++segment) {
    std::map<std::uint16_t, int> votes;
    for (const int point : by_segment[segment]) ++votes[cloud.labels[point]];
    std::map<std::string_view, int> by_name;
    int known = 0;
    for (const auto& [label, count] : votes) {
      if (is_known(label)) by_name[cloud.label_names[label]] += count, known += count;
    }
    if (known == 0 || known < known_share / 2 * static_cast<double>(by_segment[segment].size())) continue;
    const auto commonest = std::ranges::max_element(by_name, {}, [](const auto& vote) { return vote.second; });
    insert.with(first_id + segment, commonest->first).finish();
  }
}

}  // namespace

void set_setting(Database& database, std::int64_t map_id, const std::string& setting) {
  if (setting != "outdoor" && setting != "indoor") throw Error("setting must be 'outdoor' or 'indoor'");
  database.execute("UPDATE map SET setting = ? WHERE id = ?", setting, map_id);
}

std::int64_t add_cloud_map(Database& database, const std::string& name, const std::string& source,
                           const std::string& setting) {
  const std::int64_t map_id = add_map(database, name, source);
  set_setting(database, map_id, setting);
  return map_id;
}

CloudRows store_cloud(Database& database, std::int64_t map_id, const Cloud& cloud, double voxel_m) {
  refuse_unfit(cloud, voxel_m);
  const PointLattice lattice = lattice_for(cloud);
  CloudRows rows{add_cloud_row(database, map_id, cloud, lattice, voxel_m)};
  if (cloud.points.empty()) return rows;
  const SegmentedCloud parts = segment_cloud(cloud.points, static_cast<float>(voxel_m));

  PrimitiveTable primitives(database, map_id);
  const std::int64_t first_id = primitives.last_id() + 1;
  RowInserter segments(database, "cloud_segment", "blue");
  for (int index = 0; index < parts.points.size(); ++index) {
    const CloudSegment& segment = parts.segments[index];
    const cv::Point3d centre = cloud.origin_m + cv::Point3d(segment.centre);
    segments.add(primitives.add("cloud_segment", {centre.x, centre.y}), map_id, rows.cloud_id, nullptr,
                 shape_names.at(static_cast<size_t>(segment.shape)),
                 segment.cluster ? std::optional(first_id + *segment.cluster) : std::nullopt,
                 std::ssize(parts.points[index]), segment.voxels);
    segments.add_point(centre);
    add_features(segments, segment);
    add_looks(segments, cloud, parts.points[index]);
    segments.insert();
  }
  RowInserter links(database, "cloud_link", "unlike");
  for (const SegmentLink& link : parts.links) {
    links.add(first_id + link.a, first_id + link.b, link.gap_m, link.contact, link.steepness, link.parallel,
              link.offset_m, link.unlike);
    links.insert();
  }
  store_blocks(database, cloud, lattice, parts.points, first_id);
  if (!cloud.labels.empty()) annotate(database, cloud, parts.points, first_id);
  rows.segment_ids.reserve(cloud.points.size());
  for (const int segment : parts.points.group_of) rows.segment_ids.push_back(first_id + segment);
  return rows;
}

std::vector<std::int64_t> cloud_ids(Database& database, std::int64_t map_id) {
  std::vector<std::int64_t> ids;
  for (const auto& [id] :
       database.query<std::int64_t>("SELECT id FROM cloud WHERE map_id = ? ORDER BY number", map_id)) {
    ids.push_back(id);
  }
  return ids;
}

}  // namespace rsmap::sensors
