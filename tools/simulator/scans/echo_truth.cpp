#include "echo_truth.hpp"

#include <algorithm>
#include <map>

#include "scans/cell_map.hpp"

namespace rsmap::simulator {
namespace {

constexpr double reach_m = 0.1;

class Echoes {
 public:
  explicit Echoes(const std::vector<TracedScan>& scans) {
    for (const auto& [scan, origins] : scans) {
      for (int beam = 0; beam < scan.beams(); ++beam) {
        if (scan.has_echo(beam)) cells_[scan.echo(beam)].push_back({scan.echo(beam), origins[beam]});
      }
    }
  }

  /// Each spot has one vote. The type is empty if no echo is near.
  [[nodiscard]] Origin vote(const std::vector<cv::Point2d>& spots) const {
    std::map<std::string_view, int> types{{"", 0}};
    std::map<int, int> walls{{0, 0}};
    for (const cv::Point2d& spot : spots) {
      if (const Origin* origin = nearest(spot)) {
        ++types[origin->type];
        ++walls[origin->wall];
      }
    }
    const auto votes = [](const auto& entry) { return entry.second; };
    return {std::ranges::max_element(types, {}, votes)->first, std::ranges::max_element(walls, {}, votes)->first};
  }

 private:
  struct Echo {
    cv::Point2d position;
    Origin origin;
  };

  [[nodiscard]] const Origin* nearest(cv::Point2d spot) const {
    const Origin* best = nullptr;
    double least_m2 = reach_m * reach_m;
    cells_.around(spot, reach_m, [&](const std::vector<Echo>& echoes) {
      for (const Echo& echo : echoes) {
        const double distance_m2 = (echo.position - spot).dot(echo.position - spot);
        if (distance_m2 >= least_m2) continue;
        least_m2 = distance_m2;
        best = &echo.origin;
      }
    });
    return best;
  }

  sensors::CellMap<std::vector<Echo>> cells_{reach_m};
};

}  // namespace

void annotate_shapes(Database& database, std::int64_t map_id, const std::vector<TracedScan>& scans) {
  const Echoes echoes(scans);
  Statement insert = database.prepare("INSERT INTO annotation (primitive_id, type, place) VALUES (?, ?, nullif(?, 0))");
  Statement shapes = database.prepare(R"(
    SELECT id, x1, y1, x2, y2, 0 FROM scan_line WHERE map_id = ?1
    UNION ALL SELECT id, x, y, x, y, radius_m FROM scan_circle JOIN primitive USING (id, map_id) WHERE map_id = ?1
    UNION ALL SELECT id, x, y, x, y, spread_m FROM scan_point JOIN primitive USING (id, map_id) WHERE map_id = ?1)");
  for (shapes.with(map_id); shapes.step();) {
    const cv::Point2d from(shapes.real(1), shapes.real(2));
    const cv::Point2d to(shapes.real(3), shapes.real(4));
    constexpr int count = 15;
    std::vector<cv::Point2d> spots(count);
    for (int i = 0; i < count; ++i) {
      const double share = (i + 0.5) / count;
      spots[i] = from + (to - from) * share +
                 shapes.real(5) * cv::Point2d(std::cos(2 * CV_PI * share), std::sin(2 * CV_PI * share));
    }
    const Origin origin = echoes.vote(spots);
    if (!origin.type.empty()) insert.with(shapes.integer(0), origin.type, origin.wall).finish();
  }
}

}  // namespace rsmap::simulator
