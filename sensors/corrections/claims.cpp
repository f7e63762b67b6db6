#include "corrections/claims.hpp"

#include <algorithm>

#include "corrections/cut_region.hpp"
#include "grid/stored.hpp"

namespace rsmap::sensors {
namespace {

using Id = std::int64_t;

/// The id of the place that a split cuts off, which is chosen when it is first carried out.
Id id_cut_off(Database& database, Id correction_id) {
  database.execute(
      "UPDATE correction SET other_id = (SELECT seq + 1 FROM sqlite_sequence WHERE name = 'place') "
      "WHERE id = ? AND other_id IS NULL",
      correction_id);
  const Id id = std::get<0>(database.query<Id>("SELECT other_id FROM correction WHERE id = ?", correction_id)[0]);
  database.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'place'", id);
  return id;
}

}  // namespace

RegionClaims::RegionClaims(Database& database, Id map_id) : database_(database), map_id_(map_id) {
  if (!database.prepare("SELECT 1 FROM place_memory WHERE map_id = ?").with(map_id).step()) return;
  grid_ = stored_grid(database, map_id);
  regions_ = read_region_cells(database, map_id);
  if (regions_.empty()) return;
  for (const auto& [id, kind, place_id, other_id, x1, y1, x2, y2] :
       database.query<Id, std::string, Id, Id, double, double, double, double>(
           "SELECT id, kind, place_id, ifnull(other_id, 0), ifnull(x1, 0), ifnull(y1, 0), ifnull(x2, 0), ifnull(y2, 0) "
           "FROM correction WHERE map_id = ? ORDER BY id",
           map_id)) {
    if (kind == "merge") merge(id, place_id, other_id);
    if (kind == "split") split(id, place_id, {x1, y1}, {x2, y2});
  }
  recall_places();
  for (const auto& [place_id] : database.query<Id>(
           "SELECT place_id FROM correction WHERE map_id = ? AND kind = 'type' AND value = 'outside'", map_id)) {
    pin_remembered_floor(place_id);
  }
}

std::vector<RegionClaims::Overlap> RegionClaims::overlaps_of(const PlaceFloor& floor) const {
  std::vector<Overlap> overlaps;
  for (const RegionCells& region : regions_) {
    // On a grown map, one region may hold the little that had been seen of a room, and much more.
    const int cells = floor.overlap(region);
    if (cells > 0) overlaps.push_back({region.id, cells, 2 * cells > region.count || 3 * cells > floor.cells});
  }
  return overlaps;
}

PlaceFloor RegionClaims::floor_of(Id correction_id, Id place_id) const {
  Statement row = database_.prepare("SELECT geojson FROM correction_floor WHERE correction_id = ? AND place_id = ?");
  return {database_, row.with(correction_id, place_id).step() ? row.text(0) : "", grid_};
}

PlaceFloor RegionClaims::remembered_floor(Id place_id) const {
  Statement row = database_.prepare("SELECT geojson FROM place_memory WHERE place_id = ?");
  return {database_, row.with(place_id).step() ? row.text(0) : "", grid_};
}

RegionCells& RegionClaims::region_with(Id id) { return *std::ranges::lower_bound(regions_, id, {}, &RegionCells::id); }

void RegionClaims::merge(Id correction_id, Id place_id, Id other_id) {
  const Id kept = survivor(place_id);
  const Id taken = survivor(other_id);
  if (taken != kept) merged_into_[taken] = kept;
  for (auto& pin : pinned_) pin.second = survivor(pin.second);
  int found = 0;
  for (const Id id : {place_id, other_id}) {
    const std::vector<Overlap> overlaps = overlaps_of(floor_of(correction_id, id));
    for (const Overlap& overlap : overlaps) {
      if (overlap.belongs) pinned_[overlap.region_id] = kept;
    }
    found += std::ranges::any_of(overlaps, &Overlap::belongs) ? 1 : 0;
  }
  if (found == 2) matched_.insert(correction_id);
}

void RegionClaims::split(Id correction_id, Id place_id, cv::Point2d from_m, cv::Point2d to_m) {
  const PlaceFloor whole = floor_of(correction_id, place_id);
  const DividedFloor floor(whole, grid_.to_pixel(from_m), grid_.to_pixel(to_m));
  std::map<Id, bool> sides;
  for (const Overlap& overlap : overlaps_of(whole)) {
    if (!overlap.belongs) continue;
    RegionCells& region = region_with(overlap.region_id);
    std::optional<RegionCells> part = cut_region(database_, map_id_, grid_, region, floor);
    sides[region.id] = is_cut_off(region, floor);
    if (!part) continue;
    sides[part->id] = true;
    regions_.push_back(*std::move(part));
  }
  const auto cut_off = std::ranges::count_if(sides, [](const auto& side) { return side.second; });
  if (cut_off == 0 || cut_off == std::ssize(sides)) return;
  const Id other_id = id_cut_off(database_, correction_id);
  for (const auto& [region_id, is_other] : sides) pinned_[region_id] = is_other ? other_id : survivor(place_id);
  matched_.insert(correction_id);
}

void RegionClaims::recall_places() {
  std::map<Id, std::pair<Id, int>> best;
  remembered_.clear();
  Statement places =
      database_.prepare("SELECT place_id, run, geojson FROM place_memory WHERE map_id = ? ORDER BY place_id");
  for (places.with(map_id_); places.step();) {
    const Id place_id = places.integer(0);
    overlaps_[place_id] = overlaps_of({database_, places.text(2), grid_});
    for (const Overlap& overlap : overlaps_[place_id]) {
      const std::pair strength(places.integer(1), overlap.cells);
      if (!overlap.belongs || strength <= best[overlap.region_id]) continue;
      best[overlap.region_id] = strength;
      remembered_[overlap.region_id] = survivor(place_id);
    }
  }
}

Id RegionClaims::survivor(Id place_id) const {
  const auto merged = merged_into_.find(place_id);
  return merged == merged_into_.end() ? place_id : survivor(merged->second);
}

bool RegionClaims::has_pins(Id place_id) const {
  return std::ranges::any_of(pinned_, [&](const auto& pin) { return pin.second == place_id; });
}

void RegionClaims::cut_shared_regions(Id place_id) {
  const size_t count = regions_.size();
  for (const Overlap& overlap : overlaps_[place_id]) {
    if (!overlap.belongs || pinned_.contains(overlap.region_id)) continue;
    const Id rival = remembered_.at(overlap.region_id);
    if (rival == survivor(place_id)) continue;
    const DividedFloor floor(remembered_floor(place_id), remembered_floor(rival));
    if (auto part = cut_region(database_, map_id_, grid_, region_with(overlap.region_id), floor)) {
      regions_.push_back(*std::move(part));
    }
  }
  if (regions_.size() > count) recall_places();
}

bool RegionClaims::pin_remembered_floor(Id place_id) {
  cut_shared_regions(place_id);
  bool has_pinned = false;
  for (const Overlap& overlap : overlaps_[place_id]) {
    if (overlap.belongs) has_pinned |= pinned_.emplace(overlap.region_id, survivor(place_id)).second;
  }
  return has_pinned;
}

void RegionClaims::store() const {
  database_.execute("DELETE FROM region_memory WHERE region_id IN (SELECT id FROM region WHERE map_id = ?)", map_id_);
  std::set<Id> pinned_places;
  Statement insert = database_.prepare("INSERT INTO region_memory (region_id, place_id, pinned) VALUES (?, ?, ?)");
  for (const auto& [region_id, place_id] : pinned_) {
    insert.with(region_id, place_id, 1).finish();
    pinned_places.insert(place_id);
  }
  // What a pinned place has gained since it was corrected is judged afresh, as new floor is.
  for (const auto& [region_id, place_id] : remembered_) {
    if (!pinned_.contains(region_id) && !pinned_places.contains(place_id)) insert.with(region_id, place_id, 0).finish();
  }

  for (const Id place_id : held_types_) {
    database_.execute(
        "UPDATE region_memory SET type = ifnull((SELECT type FROM place_memory WHERE place_id = ?1), 'room') "
        "WHERE place_id = ?1",
        place_id);
  }
  // A place's own name and type come last, and so win over those of the places that it took in.
  auto labels = database_.query<std::string, Id, std::string>(
      "SELECT kind, place_id, value FROM correction WHERE map_id = ? AND value NOTNULL ORDER BY id", map_id_);
  std::stable_partition(labels.begin(), labels.end(),
                        [&](const auto& label) { return merged_into_.contains(std::get<1>(label)); });
  for (const auto& [kind, place_id, value] : labels) {
    database_.execute(kind == "name" ? "UPDATE region_memory SET name = ? WHERE place_id = ?"
                                     : "UPDATE region_memory SET type = ? WHERE place_id = ?",
                      value, survivor(place_id));
  }
}

}  // namespace rsmap::sensors
