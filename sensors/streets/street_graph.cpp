// The importer of street graphs: keeps the lines near a map, joins those that meet, and cuts them into pieces.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "import/importer.hpp"
#include "import/job.hpp"
#include "store/store.hpp"
#include "streets/georeference.hpp"
#include "streets/street_lines.hpp"

namespace rsmap::sensors {
namespace {

constexpr double margin_m = 30;
constexpr double piece_m = 2;
/// Lines that were drawn by hand meet if they come this near.
constexpr double snap_m = 0.75;

struct Stretch {
  const StreetWay* way;
  cv::Point2d from;
  cv::Point2d to;
  /// Where others meet it, and its ends, as shares of its length.
  std::vector<double> cuts{0, 1};

  [[nodiscard]] cv::Point2d at(double share) const { return from + share * (to - from); }
  [[nodiscard]] double length_m() const { return cv::norm(to - from); }
};

cv::Rect2d surroundings(const ImportJob& job) {
  Statement row = job.database.prepare(
      "SELECT min(x), min(y), max(x), max(y) FROM cloud_segment JOIN map ON map.id = map_id "
      "WHERE map_id = ? AND setting = 'outdoor' HAVING count(*)");
  if (!row.with(job.map_id).step()) throw Error("only an outdoor map of point clouds takes streets");
  return {cv::Point2d(row.real(0) - margin_m, row.real(1) - margin_m),
          cv::Point2d(row.real(2) + margin_m, row.real(3) + margin_m)};
}

/// Returns whether any of it is left.
bool clip(Stretch& stretch, const cv::Rect2d& box) {
  const cv::Point2d from = stretch.from - box.tl();
  const cv::Point2d step = stretch.to - stretch.from;
  double in = 0;
  double out = 1;
  for (const auto& [start, speed, size] : {std::array{from.x, step.x, box.width}, {from.y, step.y, box.height}}) {
    if (speed == 0 && (start < 0 || start > size)) return false;
    if (speed == 0) continue;
    in = std::max(in, std::min(-start / speed, (size - start) / speed));
    out = std::min(out, std::max(-start / speed, (size - start) / speed));
  }
  stretch = {stretch.way, stretch.at(in), stretch.at(out)};
  return in < out && stretch.length_m() > 0 && stretch.length_m() < 2 * (box.width + box.height);
}

std::vector<Stretch> stretches_within(const StreetFile& file, const Georeference& reference, const cv::Rect2d& box) {
  std::vector<Stretch> stretches;
  double nearest_m = INFINITY;
  for (const StreetWay& way : file.ways) {
    std::optional<cv::Point2d> last;
    for (const cv::Point2d position : way.positions) {
      const std::optional<cv::Point2d> next = reference.to_map(position);
      if (next) nearest_m = std::min(nearest_m, cv::norm(*next - (box.tl() + box.br()) / 2));
      if (last && next) {
        if (Stretch stretch{&way, *last, *next}; clip(stretch, box)) stretches.push_back(stretch);
      }
      last = next;
    }
  }
  if (!stretches.empty()) return stretches;
  throw Error(fmt::format("its nearest street is {} from the map: check georeference, where the longitude comes first",
                          nearest_m < 1e6 ? fmt::format("{:.0f} m", nearest_m) : "over 1,000 km"));
}

void cut_at_crossings(std::vector<Stretch>& stretches) {
  std::ranges::stable_sort(stretches, {}, [](const Stretch& one) { return std::min(one.from.x, one.to.x); });
  const auto reaches = [](const Stretch& one, double share) {
    return (std::abs(share - 0.5) - 0.5) * one.length_m() <= snap_m;
  };
  for (auto a = stretches.begin(); a != stretches.end(); ++a) {
    const double right = std::max(a->from.x, a->to.x) + snap_m;
    for (auto b = a + 1; b != stretches.end() && std::min(b->from.x, b->to.x) <= right; ++b) {
      const double turn = (a->to - a->from).cross(b->to - b->from);
      if (a->way == b->way || a->way->level != b->way->level || turn == 0) continue;
      const double on_a = (b->from - a->from).cross(b->to - b->from) / turn;
      const double on_b = (b->from - a->from).cross(a->to - a->from) / turn;
      if (!reaches(*a, on_a) || !reaches(*b, on_b)) continue;
      a->cuts.push_back(std::clamp(on_a, 0.0, 1.0));
      b->cuts.push_back(std::clamp(on_b, 0.0, 1.0));
    }
  }
}

/// Gives points that nearly coincide one number.
class StreetNodes {
 public:
  int at(cv::Point2d point) {
    for (auto near = by_x_.lower_bound(point.x - snap_m); near != by_x_.upper_bound(point.x + snap_m); ++near) {
      if (std::hypot(near->first - point.x, near->second.first - point.y) <= snap_m) return near->second.second;
    }
    return by_x_.emplace(point.x, std::pair(point.y, fresh()))->second.second;
  }
  int fresh() { return ++count_; }

 private:
  std::multimap<double, std::pair<double, int>> by_x_;
  int count_ = 0;
};

void store_pieces(const ImportJob& job, std::vector<Stretch>& stretches) {
  job.database.execute("DELETE FROM primitive WHERE map_id = ? AND kind = 'street_piece'", job.map_id);
  job.database.execute("DELETE FROM street_piece WHERE map_id = ?", job.map_id);
  PrimitiveTable primitives(job.database, job.map_id);
  Statement insert = job.database.prepare(
      "INSERT INTO street_piece (id, map_id, type, name, width_m, node1, node2, x1, y1, x2, y2) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  StreetNodes nodes;
  // A street that is open both ways may be listed once for each.
  std::set<std::pair<int, int>> joined;
  for (Stretch& whole : stretches) {
    std::ranges::sort(whole.cuts);
    const StreetWay& way = *whole.way;
    for (size_t cut = 1; cut < whole.cuts.size(); ++cut) {
      const Stretch part{&way, whole.at(whole.cuts[cut - 1]), whole.at(whole.cuts[cut])};
      int node = nodes.at(part.from);
      const int last_node = nodes.at(part.to);
      if (node == last_node || !joined.insert(std::minmax(node, last_node)).second) continue;
      const double pieces = std::ceil(part.length_m() / piece_m);
      for (int piece = 1; piece <= pieces; ++piece) {
        const cv::Point2d from = part.at((piece - 1) / pieces);
        const cv::Point2d to = part.at(piece / pieces);
        const int next = piece == pieces ? last_node : nodes.fresh();
        const std::int64_t id = primitives.add("street_piece", (from + to) / 2);
        insert.with(id, job.map_id, way.type, way.name, way.width_m, node, next, from.x, from.y, to.x, to.y).finish();
        node = next;
      }
    }
  }
}

void import_street_graph(ImportJob& job) {
  const std::string path = has_extension(job.request.path, ".geojson") ? job.request.path : job.text("streets");
  if (path.empty()) throw Error("georeference goes with the option streets, which names a GeoJSON file");
  job.files.emplace_back(path);
  const std::string given = job.text("georeference");
  const Georeference reference(given.empty() ? "metres" : given);
  const cv::Rect2d box = surroundings(job);
  std::vector<Stretch> stretches;
  StreetFile file;
  try {
    file = read_street_file(path);
    if (file.ways.empty()) throw Error("it has no LineString");
    if (given.empty() && !file.is_in_metres) {
      throw Error(
          "GeoJSON is in degrees, and the map in metres: set georeference to the 'LONGITUDE,LATITUDE[,YAW]' of the "
          "map's origin, to its UTM zone such as 'utm32n', or to 'metres' if the file is in the map's frame");
    }
    stretches = stretches_within(file, reference, box);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
  }
  cut_at_crossings(stretches);
  store_pieces(job, stretches);
}

const ImportFunction street_graph("street_graph", import_street_graph);

}  // namespace
}  // namespace rsmap::sensors
