#include <fmt/core.h>

#include "features/survey.hpp"
#include "store/feature_table.hpp"
#include "store/schema.hpp"
#include "store/store.hpp"

namespace rsmap::sensors {
namespace {

class SurveyWriter {
 public:
  SurveyWriter(Database& database, std::int64_t map_id, const OccupancyGrid& grid, const Survey& survey)
      : database_(database),
        map_id_(map_id),
        grid_(grid),
        survey_(survey),
        primitives_(database, map_id),
        base_(primitives_.last_id()) {}

  void write() {
    database_.execute("INSERT INTO grid VALUES (?, ?, ?, ?, ?, ?, ?, ?)", map_id_, grid_.cells.cols, grid_.cells.rows,
                      grid_.resolution_m, grid_.origin_m.x, grid_.origin_m.y, grid_.origin_yaw,
                      Blob(survey_.png.begin(), survey_.png.end()));
    write_regions();
    write_passages();
    write_pockets();
    write_pairs("shared_wall", survey_.shared_walls, 0);
    write_pairs("sight", survey_.sight, 0.1F);
  }

 private:
  [[nodiscard]] cv::Point2d to_map(cv::Point2d cell) const { return grid_.to_map(survey_.plan.to_grid(cell)); }

  void write_regions() {
    FeatureTable regions(database_, "region", "id, map_id, runs");
    for (size_t label = 1; label < survey_.regions.size(); ++label) {
      const std::int64_t id = primitives_.add("region", to_map(survey_.graph.regions[label].spot));
      regions.insert(survey_.regions[label], id, map_id_, survey_.footprints[label]);
    }
    Statement insert = database_.prepare("INSERT INTO region_arm VALUES (?, ?, ?)");
    for (int label = 1; label < std::ssize(survey_.arms); ++label) {
      const std::vector<int>& arms = survey_.arms[label];
      if (arms.size() < 3) continue;
      for (int arm = 0; arm < std::ssize(arms); ++arm) insert.with(base_ + label, arm + 1, base_ + arms[arm]).finish();
    }
  }

  void write_passages() {
    FeatureTable passages(database_, "passage", "id, map_id, region1, region2, yaw");
    FeatureTable sides(database_, "passage_side", "passage_id, side");
    FeatureTable jambs(database_, "passage_jamb", "passage_id, jamb");
    for (size_t i = 0; i < survey_.passages.size(); ++i) {
      const Cut& cut = survey_.graph.passages[i].cut;
      const PassageFeatures& features = survey_.passages[i];
      const cv::Point2d along = to_map(cut.to) - to_map(cut.from);
      const std::int64_t id = primitives_.add("passage", to_map(cut.middle()));
      passages.insert(features.own, id, map_id_, base_ + features.regions[0], base_ + features.regions[1],
                      std::atan2(along.y, along.x));
      for (const int end : {0, 1}) {
        sides.insert(features.sides[end], id, end + 1);
        jambs.insert(features.jambs[end], id, end + 1);
      }
    }
  }

  void write_pockets() {
    Statement pockets = database_.prepare("INSERT INTO pocket VALUES (?, ?, ?, ?, ?, ?)");
    Statement contacts = database_.prepare("INSERT INTO pocket_contact VALUES (?, ?, ?, ?)");
    size_t label = survey_.graph.regions.size();
    for (const Pocket& pocket : survey_.pockets) {
      const std::int64_t id = primitives_.add("pocket", to_map(pocket.centre));
      const cv::Point2f aligned = turned(pocket.centre, {survey_.axis.x, -survey_.axis.y}) * cell_m;
      pockets.with(id, map_id_, pocket.area_m2, aligned.x, aligned.y, survey_.footprints[label++]).finish();
      for (const auto& [region, contact] : pocket.regions) {
        contacts.with(id, base_ + region, contact.length_m, contact.gap_m2 / contact.length_m).finish();
      }
    }
  }

  void write_pairs(std::string_view table, const std::map<std::pair<int, int>, float>& values, float least) {
    Statement insert = database_.prepare(fmt::format("INSERT INTO {} VALUES (?, ?, ?)", table));
    for (const auto& [pair, value] : values) {
      if (value > least) insert.with(base_ + pair.first, base_ + pair.second, value).finish();
    }
  }

  Database& database_;
  std::int64_t map_id_;
  const OccupancyGrid& grid_;
  const Survey& survey_;
  PrimitiveTable primitives_;
  /// A region's id less its label.
  std::int64_t base_;
};

}  // namespace

std::int64_t store_grid(Database& database, const std::string& name, const std::string& source,
                        const OccupancyGrid& grid) {
  const Survey survey = survey_grid(grid);
  create_schema(database);
  const std::int64_t map_id = add_map(database, name, source);
  SurveyWriter(database, map_id, grid, survey).write();
  return map_id;
}

}  // namespace rsmap::sensors
