#pragma once

#include <map>
#include <set>

#include "corrections/floor.hpp"

namespace rsmap::sensors {

/// Which remembered place each of a map's regions belongs to, and which of them the user has fixed.
class RegionClaims {
 public:
  /// Replays the merges and splits, which may cut stored regions, and matches the remembered outlines.
  RegionClaims(Database& database, std::int64_t map_id);

  /// Fills `region_memory`.
  void store() const;

  /// After a run: pins the floor of corrected places that the models lost. Returns whether to run again.
  bool insist();

  /// After a run: how much of a remembered room is still in one piece, on average. It is low if the frame has moved.
  [[nodiscard]] double agreement() const;

  /// The place that this one was merged into, or else itself.
  [[nodiscard]] std::int64_t survivor(std::int64_t place_id) const;
  [[nodiscard]] bool has_regions() const { return !regions_.empty(); }
  /// Whether a merge or a split found its floor.
  [[nodiscard]] bool has_matched(std::int64_t correction_id) const { return matched_.contains(correction_id); }
  [[nodiscard]] bool has_pins(std::int64_t place_id) const;

 private:
  struct Overlap {
    std::int64_t region_id;
    int cells;
    /// Whether that is enough to take the region for a part of the place.
    bool belongs;
  };

  [[nodiscard]] std::vector<Overlap> overlaps_of(const PlaceFloor& floor) const;
  [[nodiscard]] PlaceFloor floor_of(std::int64_t correction_id, std::int64_t place_id) const;
  [[nodiscard]] PlaceFloor remembered_floor(std::int64_t place_id) const;
  [[nodiscard]] RegionCells& region_with(std::int64_t id);
  [[nodiscard]] std::map<std::int64_t, std::int64_t> found_places() const;
  void merge(std::int64_t correction_id, std::int64_t place_id, std::int64_t other_id);
  void split(std::int64_t correction_id, std::int64_t place_id, cv::Point2d from_m, cv::Point2d to_m);
  void recall_places();
  /// Cuts the regions that hold most of this place, and more of another.
  void cut_shared_regions(std::int64_t place_id);
  bool pin_remembered_floor(std::int64_t place_id);
  bool pin_strays();

  Database& database_;
  std::int64_t map_id_;
  OccupancyGrid grid_;
  std::vector<RegionCells> regions_;
  /// By place.
  std::map<std::int64_t, std::vector<Overlap>> overlaps_;
  std::map<std::int64_t, std::int64_t> merged_into_;
  /// The places that must keep their last type, or the models take them for 'outside'.
  std::set<std::int64_t> held_types_;
  /// From regions to places.
  std::map<std::int64_t, std::int64_t> remembered_;
  std::map<std::int64_t, std::int64_t> pinned_;
  std::set<std::int64_t> matched_;
};

}  // namespace rsmap::sensors
