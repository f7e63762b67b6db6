#include "sensors/laser_world.hpp"
#include "sensors/log_files.hpp"

using namespace rsmap::sensors;
using namespace rsmap::test;

namespace {

/// A hall of 10 by 4 m. Its south wall has a shut door that is set back, and a flush one that is open half the time.
/// There is a pillar, and for a moment a leg.
struct Hall : LogFiles {
  rsmap::Database database{":memory:"};
  cv::Point2d origin;

  void survey(double recess_m, double noise_m = 0.02) {
    LaserWorld world{.noise_m = noise_m};
    world.add_walls(
        {{7, 0}, {10, 0}, {10, 4}, {0, 4}, {0, 0}, {2, 0}, {2, -recess_m}, {2.9, -recess_m}, {2.9, 0}, {6, 0}});
    world.add_walls({{4, -0.2}, {4, -2}, {9, -2}, {9, -0.2}});
    std::string log;
    for (int i = 0; i < 120; ++i) {
      if (i == 60) world.add_walls({{6, 0}, {7, 0}});
      world.discs = {{{5, 3.1}, 0.25}};
      if (i % 60 == 7) world.discs.emplace_back(cv::Point2d(2, 1), 0.07);
      Scan scan = world.scan({0.5 + (i % 60) * 0.15, 2}, i % 60 == 7 ? -1 : i * 2.4);
      scan.position += origin;
      log += flaser_line(scan);
    }
    store_recording(database, "hall", "", load(write("hall.log", log)));
    database.execute(fmt::format("UPDATE primitive SET x = x - {}, y = y - {}", origin.x, origin.y));
  }

  std::int64_t count(const std::string& table, const std::string& condition) {
    const std::string query =
        fmt::format("SELECT count(*) FROM {} JOIN primitive p USING (id) WHERE {}", table, condition);
    return std::get<0>(database.query<std::int64_t>(query).at(0));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Hall, "a recess no deeper than the noise makes a line of its own, also far from the origin") {
  origin = {500'000, 5'000'000};
  for (const double recess_m : {0.03, 0.06, 0.1, 0.2}) {
    CAPTURE(recess_m);
    survey(recess_m);
    CHECK(
        count("scan_line", fmt::format("abs(x - 2.45) < 0.1 AND abs(y + {0}) < 0.01 AND abs(length_m - 0.9) < 0.15 AND "
                                       "cos(yaw) > 0.99 AND seen_through < 0.1 AND (SELECT count(*) FROM scan_line_end "
                                       "WHERE line_id = id AND abs(recess_m - {0}) < 0.015 AND abs(gap_m) < 0.15) = 2",
                                       recess_m)) == 1);
  }
}

TEST_CASE_FIXTURE(Hall, "each thing is told once, with what sets it apart") {
  survey(0.05);
  CHECK(count("scan_line", "y > 3.5") == 1);
  CHECK(count("scan_line",
              "abs(y - 4) < 0.005 AND abs(length_m - 10) < 0.15 AND cos(yaw) < -0.999 AND scans > 60 AND "
              "residual_m BETWEEN 0.01 AND 0.02 AND seen_through < 0.01 AND region_id NOT NULL") == 1);
  CHECK(count("scan_line", "abs(y) < 0.3") == 5);
  CHECK(count("scan_line", "abs(x - 6.5) < 0.1 AND abs(y) < 0.02 AND abs(seen_through - 0.5) < 0.15") == 1);
  CHECK(count("scan_circle",
              "abs(x - 5) + abs(y - 3.1) < 0.02 AND abs(radius_m - 0.25) < 0.02 AND seen_through < 0.05") == 1);
  CHECK(count("scan_circle", "abs(x - 2) + abs(y - 1) < 0.05 AND radius_m < 0.1 AND seen_through > 0.9") == 1);
  CHECK(count("scan_circle", "true") == 2);
  CHECK(count("scan_point", "y > 0.2") == 0);
}

TEST_CASE_FIXTURE(Hall, "a noisy laser's walls keep their echoes") {
  survey(0.2, 0.05);
  CHECK(count("scan_line", "y > 3.5 AND length_m > 9.5 AND echoes > 12000") == 1);
}

TEST_CASE_FIXTURE(Hall, "a map that is replaced or deleted takes its scans and shapes with it") {
  survey(0.05);
  survey(0.05);
  CHECK(database.execute("SELECT * FROM scan_pose").rows.size() == 120);
  CHECK(database.execute("PRAGMA foreign_key_check").rows.empty());
  database.execute("PRAGMA foreign_keys = ON; DELETE FROM map");
  CHECK(database.execute("SELECT 1 FROM scan_pose UNION SELECT 1 FROM scan_line_end UNION SELECT 1 FROM scan_link")
            .rows.empty());
}

TEST_CASE_FIXTURE(LogFiles, "a thing too thin for a shape is a point, and the grid has it too") {
  LaserWorld world{.discs = {{{3, 1.02}, 0.015}}};
  world.add_walls({{-1, -2}, {5, -2}, {5, 3}, {-1, 3}, {-1, -2}});
  std::string log;
  for (int i = 0; i < 20; ++i) log += flaser_line(world.scan({i * 0.05, 0}, i * 0.011));
  const Recording recording = load(write("room.log", log));
  const auto cell = [&](double x, double y) {
    return recording.grid.cells(cv::Point(recording.grid.to_pixel({x, y})));
  };
  CHECK(cell(2.98, 1.02) == occupied_cell);
  CHECK(cell(2, -1) == free_cell);
  CHECK(cell(5.2, 0) == unknown_cell);
  rsmap::Database database(":memory:");
  store_recording(database, "room", "", recording);
  CHECK(database.execute("SELECT 1 FROM primitive WHERE kind = 'scan_point' AND abs(x - 3) + abs(y - 1.02) < 0.03")
            .rows.size() == 1);
}
