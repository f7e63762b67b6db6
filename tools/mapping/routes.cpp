#include "routes.hpp"

#include <map>
#include <queue>
#include <set>

namespace rsmap::mapping {
namespace {

struct Exit {
  std::int64_t to_region;
  cv::Point2d position_m;
  bool within_place;
  bool connector;
};

/// A point that the search has reached, in a tree that is rooted at the places' points.
struct Stop {
  cv::Point2d position_m;
  std::int64_t region;
  int previous = -1;
  bool on_route = false;
};

std::map<std::int64_t, std::vector<Exit>> read_exits(Database& database, std::int64_t map_id) {
  Statement rows = database.prepare(R"(
    SELECT region1, region2, p.x, p.y, a.place_id = b.place_id, c.id IS NOT NULL
    FROM passage JOIN primitive p USING (id) LEFT JOIN connector c USING (id)
    JOIN primitive a ON a.id = region1 JOIN primitive b ON b.id = region2 WHERE passage.map_id = ?)");
  std::map<std::int64_t, std::vector<Exit>> exits;
  for (rows.with(map_id); rows.step();) {
    for (const int side : {0, 1}) {
      exits[rows.integer(side)].push_back(
          {rows.integer(1 - side), {rows.real(2), rows.real(3)}, rows.integer(4) != 0, rows.integer(5) != 0});
    }
  }
  return exits;
}

}  // namespace

std::vector<std::pair<cv::Point2d, cv::Point2d>> routes_to_connectors(Database& database, std::int64_t map_id) {
  std::vector<Stop> stops;
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> nearest;
  Statement roots = database.prepare(
      "SELECT p.x, p.y, r.id, min(pow(r.x - p.x, 2) + pow(r.y - p.y, 2)) "
      "FROM place p JOIN primitive r ON r.place_id = p.id WHERE p.map_id = ? GROUP BY p.id");
  for (roots.with(map_id); roots.step();) {
    nearest.emplace(0, stops.size());
    stops.push_back({{roots.real(0), roots.real(1)}, roots.integer(2)});
  }

  auto exits = read_exits(database, map_id);
  std::set<std::int64_t> visited;
  std::vector<std::pair<cv::Point2d, cv::Point2d>> legs;
  while (!nearest.empty()) {
    const auto [distance_m, here] = nearest.top();
    nearest.pop();
    if (!visited.insert(stops[here].region).second) continue;
    for (const Exit& exit : exits[stops[here].region]) {
      const int next = static_cast<int>(stops.size());
      stops.push_back({exit.position_m, exit.to_region, here});
      if (exit.within_place) nearest.emplace(distance_m + cv::norm(exit.position_m - stops[here].position_m), next);
      if (!exit.connector) continue;
      for (int stop = next; stops[stop].previous >= 0 && !stops[stop].on_route; stop = stops[stop].previous) {
        stops[stop].on_route = true;
        legs.emplace_back(stops[stop].position_m, stops[stops[stop].previous].position_m);
      }
    }
  }
  return legs;
}

}  // namespace rsmap::mapping
