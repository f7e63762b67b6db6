#include <algorithm>
#include <deque>

#include "corrections/claims.hpp"

// The members of RegionClaims that judge the places of a run.
namespace rsmap::sensors {
namespace {

using Id = std::int64_t;

}  // namespace

std::map<Id, Id> RegionClaims::found_places() const {
  std::map<Id, Id> places;
  Statement rows =
      database_.prepare("SELECT id, place_id FROM primitive WHERE map_id = ? AND kind = 'region' AND place_id NOTNULL");
  for (rows.with(map_id_); rows.step();) places[rows.integer(0)] = rows.integer(1);
  return places;
}

bool RegionClaims::insist() {
  if (!has_regions()) return false;
  std::set<Id> wanted;
  for (const auto& [id] : database_.query<Id>(
           "SELECT place_id FROM correction WHERE map_id = ?1 UNION SELECT other_id FROM correction WHERE map_id = ?1 "
           "EXCEPT SELECT place_id FROM correction WHERE kind = 'type' AND value = 'outside' EXCEPT SELECT NULL",
           map_id_)) {
    if (!database_.prepare("SELECT 1 FROM place WHERE id = ?").with(survivor(id)).step()) wanted.insert(survivor(id));
  }
  bool has_changed = pin_strays();
  for (const Id id : wanted) has_changed |= has_pins(id) ? held_types_.insert(id).second : pin_remembered_floor(id);
  return has_changed;
}

/// The models see the two sides of a split as one place, and may give new floor to the side that it does not touch.
bool RegionClaims::pin_strays() {
  if (pinned_.empty()) return false;
  std::map<Id, Id> found = found_places();
  std::multimap<Id, Id> neighbours;
  for (const auto& [a, b] : database_.query<Id, Id>("SELECT region1, region2 FROM passage WHERE map_id = ?", map_id_)) {
    neighbours.insert({{a, b}, {b, a}});
  }
  std::map<Id, Id> reached = pinned_;
  const auto spread = [&](const auto& may_take) {
    std::deque<std::pair<Id, Id>> queue(reached.begin(), reached.end());
    for (; !queue.empty(); queue.pop_front()) {
      const Id place_id = queue.front().second;
      for (auto [next, end] = neighbours.equal_range(queue.front().first); next != end; ++next) {
        if (reached.contains(next->second) || !may_take(found[next->second], place_id)) continue;
        queue.emplace_back(*reached.emplace(next->second, place_id).first);
      }
    }
  };
  spread([](Id given_to, Id place_id) { return given_to == place_id; });
  spread([&](Id given_to, Id /*place_id*/) { return has_pins(given_to); });
  const size_t count = pinned_.size();
  for (const auto& [region_id, place_id] : reached) {
    if (found[region_id] != place_id) pinned_.emplace(region_id, place_id);
  }
  return pinned_.size() > count;
}

double RegionClaims::agreement() const {
  constexpr double smallest_room_m2 = 6;
  std::map<Id, Id> found = found_places();
  double sum = 0;
  int count = 0;
  for (const auto& [place_id, overlaps] : overlaps_) {
    std::map<Id, int> shares;
    double cells = 0;
    int most = 0;
    for (const Overlap& overlap : overlaps) {
      cells += overlap.cells;
      most = std::max(most, shares[found[overlap.region_id]] += overlap.cells);
    }
    if (cells * grid_.resolution_m * grid_.resolution_m < smallest_room_m2) continue;
    sum += most / cells;
    ++count;
  }
  return count < 3 ? 1 : sum / count;
}

}  // namespace rsmap::sensors
