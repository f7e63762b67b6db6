#include "mapping/office_files.hpp"
#include "sensors/laser_world.hpp"

using namespace rsmap::test;

namespace {

/// A hallway of 13.5 by 2 m, with three rooms of 4.3 by 4 m north of it, behind a wall 0.2 m thick.
/// The first room's door stands open, and the others are shut, as is one in the south wall. The second room has a
/// cupboard, and someone stands in the hallway for a moment.
struct Wing : OfficeFiles {
  Wing() {
    LaserWorld world{.noise_m = 0.01};
    world.add_walls({{1.5, 2}, {0, 2}, {0, 0}, {8, 0}, {8, -0.08}, {8.9, -0.08}, {8.9, 0}, {13.3, 0}, {13.3, 2}});
    for (const double x : {0.0, 4.5, 9.0}) {
      world.add_walls({{x + 1.5, 2}, {x + 1.5, 2.2}, {x, 2.2}, {x, 6.2}, {x + 4.3, 6.2}, {x + 4.3, 2.2}});
      world.add_walls({{x + 4.3, 2.2}, {x + 2.4, 2.2}, {x + 2.4, 2}, {std::min(x + 6, 13.3), 2}});
      if (x > 0) world.add_walls({{x + 1.5, 2.08}, {x + 2.4, 2.08}, {x + 2.4, 2.12}, {x + 1.5, 2.12}});
    }
    world.add_walls({{1.5, 2.2}, {1.45, 3.08}, {1.49, 3.08}, {1.54, 2.2}});
    world.add_walls({{6, 6.2}, {6, 5.6}, {7.4, 5.6}, {7.4, 6.2}});
    std::string log;
    for (int i = 0; i < 60; ++i) {
      world.discs.clear();
      if (i >= 14 && i < 18) world.discs = {{{5, 0.7}, 0.06}, {{5, 0.92}, 0.06}};
      log += flaser_line(world.scan({0.6 + i * 0.2, 1.2}, world.discs.empty() ? i * 2.4 : 0));
      log += flaser_line(world.scan({0.6 + (i % 3) * 4.5 + (i % 7) * 0.5, 3.5 + (i % 5) * 0.35}, i * 2.4));
    }
    write("wing.log", log);
    const Outcome outcome = rsmap({"map", "wing.log", "-o", "map.db"});
    REQUIRE(outcome.err == "");
  }
};

}  // namespace

TEST_CASE_FIXTURE(Wing, "scans become walls, doors, furniture and people") {
  // Each door once, though the open one has a leaf and the shut ones two faces.
  CHECK(rows("SELECT round(o.x), round(o.y), state, c.type, round(recess_m, 1) FROM object o "
             "JOIN wall_door d ON d.object_id = o.id LEFT JOIN connector c ON c.object_id = o.id ORDER BY o.x") ==
        "2.0,2.0,open,door,\n6.0,2.0,shut,door,0.1\n8.0,0.0,shut,,0.1\n11.0,2.0,shut,door,0.1\n");
  CHECK(rows("SELECT count(*) FROM object WHERE type = 'door'") == "4\n");

  // Both faces of the long wall are one object, which holds three doors and bounds four places.
  CHECK(
      rows("SELECT round(abs(y), 1), round(width_m), count(*), (SELECT count(*) FROM wall_place WHERE object_id = id) "
           "FROM wall_door JOIN object ON id = wall_id GROUP BY id ORDER BY y") == "0.0,13.0,1,1\n2.1,13.0,3,4\n");
  CHECK(rows("SELECT count(*) FROM object WHERE type = 'wall' AND abs(x - 4.4) < 0.2 AND abs(width_m - 4) < 0.2") ==
        "1\n");

  CHECK(rows("SELECT o.type, round(o.x), round(o.y), round(p.y) > 2 FROM object o JOIN place p ON p.id = place_id "
             "WHERE o.type IN ('furniture', 'person') ORDER BY 1") == "furniture,7.0,6.0,1\nperson,5.0,1.0,0\n");
  CHECK(rows("SELECT count(*) FROM inferred_scan_line l JOIN primitive p USING (id) LEFT JOIN object o ON o.id = "
             "object_id "
             "WHERE length_m > 0.6 AND o.type IS NOT l.type") == "0\n");
}

TEST_CASE_FIXTURE(Wing, "a second map has objects of its own, and a replaced one leaves none behind") {
  const std::string counts = "SELECT count(*), count(wall_id) FROM object LEFT JOIN wall_door ON object_id = id";
  const std::string first = rows(counts);
  CHECK(rsmap({"map", "wing.log", "-o", "map.db", "--name", "other"}).status == 0);
  CHECK(rsmap({"map", "wing.log", "-o", "map.db", "--name", "wing"}).status == 0);
  CHECK(rows(counts + " GROUP BY map_id") == first + first);
  CHECK(rows("SELECT count(*) FROM pragma_foreign_key_check") == "0\n");
}

TEST_CASE_FIXTURE(OfficeFiles, "the simulator's log maps, and its maps train the model") {
  REQUIRE(std::system(fmt::format("cd '{0}' && '{1}-simulate' scans --sample . --seed 1 && "
                                  "'{1}-simulate' scans --database maps.db --count 2 --seed 1",
                                  path(""), RSMAP_COMMAND)
                          .c_str()) == 0);
  REQUIRE(rsmap({"train", "maps.db", "--model", "walls", "-o", "mine.sql"}).status == 0);
  REQUIRE(rsmap({"map", "building.log", "-o", "map.db", "--model", "mine.sql"}).status == 0);
  CHECK(rows("SELECT count(*) > 5 FROM wall_door WHERE wall_id NOT NULL") == "1\n");
}
