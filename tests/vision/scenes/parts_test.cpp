#include "mapping/office_files.hpp"

namespace {

struct SceneParts : rsmap::test::OfficeFiles {
  void run(const std::string& file, const std::string& then = "") {
    const auto outcome = rsmap({"sql", "map.db", RSMAP_SOURCE_DIR "/queries/scenes/" + file, "-c", then});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  }
  double number(const std::string& query) { return std::stod(rows(query)); }
};

/// Twenty labelled rooms, and two more in which the classifiers are a little wrong: once of an object, once of a room.
constexpr const char* rooms = R"(
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20)
  INSERT INTO scene_part (id, map_id, kind, label)
  SELECT i, i, 'place', iif(i % 2, 'kitchen', 'office') FROM n
  UNION ALL SELECT 100 + i, i, 'object', iif(i % 2, 'microwave', 'monitor') FROM n;
  INSERT INTO scene_part (id, map_id, kind) VALUES (21, 21, 'place'), (121, 21, 'object'), (22, 22, 'place'),
    (122, 22, 'object'), (123, 23, 'object');
  INSERT INTO scene_link SELECT id, 100 + id FROM scene_part WHERE kind = 'place';
  INSERT INTO scene_part_score VALUES (21, 'kitchen', 0.95), (21, 'office', 0.05), (121, 'monitor', 0.6),
    (121, 'microwave', 0.4), (22, 'kitchen', 0.6), (22, 'office', 0.4), (122, 'monitor', 0.95), (122, 'microwave', 0.05),
    (123, 'monitor', 0.7), (123, 'microwave', 0.3))";

}  // namespace

TEST_CASE_FIXTURE(SceneParts, "a room corrects its object and an object its room, in both formulations") {
  run("parts.sql", rooms);
  run("joint.sql", "LEARN parts_together; INFER parts_together");
  const std::string labels = "SELECT label FROM inferred_scene_part WHERE map_id > 20 ORDER BY id";
  const std::string corrected = "kitchen\noffice\nmicrowave\nmonitor\nmonitor\n";
  CHECK(rows(labels) == corrected);

  run("joint.sql", "LEARN parts_alone; INFER parts_alone");
  CHECK(rows(labels) == "kitchen\nkitchen\nmonitor\nmonitor\nmonitor\n");
  for (int repeat = 0; repeat < 2; ++repeat) run("joint_continuous.sql");
  CHECK(rows("SELECT label FROM part_distribution WHERE p > 0.5 AND part_id % 100 > 20 ORDER BY part_id") == corrected);
  CHECK(number("SELECT p FROM part_distribution WHERE part_id = 123 AND label = 'monitor'") == doctest::Approx(0.7));
}

TEST_CASE_FIXTURE(SceneParts, "a map's scale follows from usual sizes, despite a doll's chair") {
  run("parts.sql", R"(
    INSERT INTO scene_part (map_id, kind, label, height) VALUES
      (1, 'object', 'chair', 0.8), (1, 'object', 'chair', 0.9), (1, 'object', 'chair', 0.85),
      (2, 'object', 'chair', 0.21), (2, 'object', 'chair', 0.215), (2, 'object', 'chair', 0.02),
      (2, 'object', 'door', 0.5), (4, 'object', 'sculpture', 1))");
  const std::string scale = RSMAP_SOURCE_DIR "/queries/scenes/scale.sql";
  CHECK(rsmap({"sql", "map.db", scale, "--param", "map=2"}).status == 0);
  CHECK(number("SELECT metres_per_unit FROM map_scale") == doctest::Approx(4).epsilon(0.15));

  rows("INSERT INTO scene_part (map_id, kind, label, height) VALUES (3, 'object', 'door', 20)");
  rows("INSERT INTO usual_size VALUES ('door', 'height', 2, 0.05); INSERT INTO unscaled_map (map_id) VALUES (3), (4)");
  run("scale.sql");
  CHECK(number("SELECT metres_per_unit FROM map_scale WHERE map_id = 2") == doctest::Approx(4).epsilon(0.01));
  // One cue: the peak of -2.5 ln(1 + z^2 / 3) has the curvature 5 / 3.
  CHECK(number("SELECT metres_per_unit FROM map_scale WHERE map_id = 3") == doctest::Approx(0.1));
  CHECK(number("SELECT relative_sd FROM map_scale WHERE map_id = 3") == doctest::Approx(0.05 * std::sqrt(0.6)));
  CHECK(rows("SELECT metres_per_unit IS NULL, objects FROM map_scale WHERE map_id = 4") == "1,0\n");
}

TEST_CASE_FIXTURE(SceneParts, "a stored map becomes parts, and its doors tell that its resolution is right") {
  write("scores.csv", "x,y,yaw,category\n3,2,0,corridor\n");
  REQUIRE(map({"--scene-scores", "scores.csv"}).status == 0);
  run("parts_of_maps.sql");
  CHECK(rows("SELECT count(*) FROM scene_part WHERE kind = 'place' OR label = 'door' GROUP BY kind") == "4\n5\n");
  CHECK(rows("SELECT count(*) FROM scene_link WHERE a < 0 AND b < 0") == "4\n");
  CHECK(rows("SELECT label FROM scene_part_score") == "corridor\n");
  run("scale.sql",
      "INSERT INTO usual_size VALUES ('door', 'length', 0.9, 0.1); INSERT INTO unscaled_map VALUES (1, NULL)");
  run("scale.sql");
  CHECK(number("SELECT metres_per_unit FROM map_scale") == doctest::Approx(1).epsilon(0.05));
}
