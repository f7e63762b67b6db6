#include <fmt/format.h>

#include "mapping/office_files.hpp"

using rsmap::test::contains;
using rsmap::test::OfficeFiles;

namespace {

/// Scores of frames along a line through the office, for the columns x, y, yaw, category and p.
std::string walk(cv::Point2d from, cv::Point2d to, int frames, const std::string& category) {
  std::string rows;
  for (int frame = 0; frame < frames; ++frame) {
    const cv::Point2d at = from + (to - from) * frame / frames;
    const std::string pose = fmt::format("{},{},{}", at.x, at.y, std::atan2(to.y - from.y, to.x - from.x));
    rows += fmt::format("{0},{1},0.8\n{0},lobby,0.2\n", pose, category);
  }
  return rows;
}

const std::string header = "x,y,yaw,category,p\n";

/// The probabilities of 'a' in a chain of two categories, by listing every sequence.
std::vector<double> enumerated(const std::vector<std::array<double, 2>>& likelihoods, double prior_a, double change) {
  std::vector<double> marginals(likelihoods.size());
  double total = 0;
  for (unsigned world = 0; world < 1U << likelihoods.size(); ++world) {
    const auto label = [&](size_t frame) { return world >> frame & 1; };
    double p = 1;
    for (size_t frame = 0; frame < likelihoods.size(); ++frame) {
      const double drawn = label(frame) == 0 ? prior_a : 1 - prior_a;
      p *= likelihoods[frame][label(frame)];
      p *= frame == 0 ? drawn : change * drawn + (1 - change) * (label(frame) == label(frame - 1));
    }
    total += p;
    for (size_t frame = 0; frame < likelihoods.size(); ++frame) marginals[frame] += p * (label(frame) == 0);
  }
  for (double& marginal : marginals) marginal /= total;
  return marginals;
}

}  // namespace

TEST_CASE_FIXTURE(OfficeFiles, "the filter's beliefs are those of a hidden Markov chain") {
  // Frames are 4 m apart, so each counts in full.
  write("scores.csv", "x,y,yaw,a,b\n2,2,0,0.9,0.1\n6,2,0,0.3,0.7\n10,2,0,0.2,0.8\n14,2,0,0.5,0.4\n");
  REQUIRE(map({"--scene-scores", "scores.csv", "--scene-prior", "a=1, b=3"}).status == 0);
  const auto floored = [](double a, double b) {
    return std::array{0.02 + a / std::max(a, b), 0.02 + b / std::max(a, b)};
  };
  const std::vector<double> expected = enumerated(
      {floored(0.9, 0.1), floored(0.3, 0.7), floored(0.2, 0.8), floored(0.5, 0.4)}, 0.25, 1 - 0.9999 * std::exp(-0.2));
  for (size_t frame = 0; frame < expected.size(); ++frame) {
    const auto query =
        fmt::format("SELECT p FROM belief_scene_frame_category WHERE label = 'a' AND id = {}", frame + 1);
    CHECK(std::stod(rows(query)) == doctest::Approx(expected[frame]));
  }
}

TEST_CASE_FIXTURE(OfficeFiles, "a run of mistakes is smoothed away, and rays stay in their room") {
  write("scores.csv", header + walk({1.5, 2}, {7, 2}, 60, "corridor") + walk({7, 2}, {7, 3}, 10, "corridor") +
                          walk({7, 3.3}, {7, 5}, 30, "office") + walk({7, 5}, {7, 5.5}, 10, "bathroom") +
                          walk({7, 5.5}, {9, 5.5}, 30, "office"));
  const auto outcome = map({"--scene-scores", "scores.csv"});
  REQUIRE_MESSAGE(outcome.err.empty(), outcome.err);
  CHECK(rows("SELECT category, count(*) FROM inferred_scene_frame GROUP BY 1") == "corridor,70\noffice,70\n");
  CHECK(rows("SELECT DISTINCT category, y > 3.1 FROM inferred_scene_cell ORDER BY 1") == "corridor,0\noffice,1\n");
  CHECK(rows("SELECT min(x) > 5.5 AND max(x) < 9.8 AND sum(area_m2) > 10 FROM inferred_scene_cell WHERE y > 3.1") ==
        "1\n");
  CHECK(rows("SELECT type, category FROM place_scene JOIN inferred_place ON id = place_id WHERE p > 0.9 ORDER BY 1") ==
        "hallway,corridor\nroom,office\n");
  CHECK(rows("SELECT category FROM category_evidence WHERE source = 'scene' AND likelihood > 0.9 ORDER BY 1") ==
        "corridor\noffice\n");
  CHECK(rows("SELECT count(*) FROM pragma_foreign_key_check") == "0\n");
}

TEST_CASE_FIXTURE(OfficeFiles, "a long stretch of another category survives within one place") {
  write("scores.csv", header + walk({1.5, 2}, {8, 2}, 100, "corridor") + walk({8, 2}, {12, 2}, 100, "kitchen") +
                          walk({12, 2}, {18, 2}, 100, "corridor"));
  REQUIRE(map({"--scene-scores", "scores.csv", "--scene-range", "1"}).status == 0);
  CHECK(
      rows(
          "SELECT min(x) > 7.5 AND max(x) < 13 AND count(*) > 5 FROM inferred_scene_cell WHERE category = 'kitchen'") ==
      "1\n");
}

TEST_CASE_FIXTURE(OfficeFiles, "the prior rules out what is not expected, in its own map alone") {
  write("scores.csv", header + walk({1.5, 2}, {7, 2}, 20, "airfield"));
  REQUIRE(map({"--scene-scores", "scores.csv", "--scene-prior", "lobby", "--name", "first"}).status == 0);
  REQUIRE(map({"--scene-scores", "scores.csv", "--name", "second"}).status == 0);
  CHECK(rows("SELECT DISTINCT map_id, category FROM inferred_scene_cell ORDER BY 1") == "1,lobby\n2,airfield\n");
  CHECK(contains(map({"--scene-scores", "scores.csv", "--scene-prior", "loby,airfield"}).err, "expects 'loby'"));
}

TEST_CASE_FIXTURE(OfficeFiles, "scores are added to a stored map in SQL, and replaced only on request") {
  REQUIRE(map().status == 0);
  write("walk.scenes.csv", "time;x;y;yaw;category\r\n2;3;2;0;corridor\r\n1;2,5;2;0;corridor\r\n");
  rows("IMPORT 'walk.scenes.csv' INTO office");
  CHECK(contains(rsmap({"sql", "map.db", "-c", "IMPORT 'walk.scenes.csv' INTO office"}).err, "replace = 1"));
  rows("IMPORT 'walk.scenes.csv' INTO office WITH (replace = 1, scene_view = 360)");
  REQUIRE(rsmap({"sql", "map.db", RSMAP_SOURCE_DIR "/queries/scenes.sql"}).status == 0);
  CHECK(rows("SELECT x, category FROM inferred_scene_frame ORDER BY id") == "2.5,corridor\n3.0,corridor\n");
  CHECK(rows("SELECT min(x) < 2 FROM inferred_scene_cell") == "1\n");
}

TEST_CASE_FIXTURE(OfficeFiles, "a bad table of scores is refused with the cause") {
  const auto complaint = [&](const std::string& table, const std::string& prior = "") {
    write("scores.csv", table);
    return map({"--scene-scores", "scores.csv", "--scene-prior", prior}).err;
  };
  CHECK(contains(complaint("x,y,yaw,office\n2,2,0,0.5\n2,2,0,3.5\n"), "row 2: office must be a number from 0 to 1"));
  CHECK(contains(complaint("x,y,office\n2,2,0.5\n"), "yaw is missing"));
  CHECK(contains(complaint("x,y,yaw\n2,2,0\n"), "has no scores"));
  CHECK(contains(complaint("scan,office\n7,0.5\n"), "no scan 7"));
  CHECK(contains(complaint("x,y,yaw,office\n2,2,0,1\n", "office=-1"), "'office=-1' does not fit"));
  CHECK(contains(complaint("x,y,yaw,office\n200,2,0,1\n"), "1 of 1 scene frames have no pose on the map's floor"));
}
