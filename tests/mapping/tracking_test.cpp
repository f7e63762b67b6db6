#include <fmt/core.h>

#include <filesystem>

#include "mapping/office_files.hpp"
#include "sensors/laser_world.hpp"

using namespace rsmap::test;

namespace {

struct Sightings : OfficeFiles {
  Outcome track(const std::string& table) {
    write("seen.csv", table);
    return rsmap({"map", "seen.csv", "-o", "map.db"});
  }

  /// A line for each of `frames` tenths of a second, where `row` gives one.
  static std::string frames(int count, const std::function<std::string(double)>& row) {
    std::string lines;
    for (int i = 0; i < count; ++i) {
      if (const std::string cells = row(i * 0.1); !cells.empty()) lines += fmt::format("{:.1f},{}\n", i * 0.1, cells);
    }
    return lines;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Sightings, "two who cross unseen keep their tracks, far from the origin too") {
  cv::RNG random(1);
  std::string table = "t,x,y,true_track\n";
  for (const int way : {-1, 1}) {
    table += frames(60, [&](double t) {
      if (std::abs(t - 3) < 0.45) return std::string();
      return fmt::format("{:.3f},{:.3f},{}", 5e6 + t + random.gaussian(0.04), way * (t - 3) + random.gaussian(0.04),
                         way);
    });
  }
  const Outcome outcome = track(table);
  CHECK(outcome.err == "");
  CHECK(rows("SELECT count(*), count(DISTINCT track_id) FROM (SELECT DISTINCT track_id, true_track FROM sighting)") ==
        "2,2\n");
  CHECK(rows("SELECT round(vx), round(vy), moves_p > 0.9 FROM track ORDER BY vy") == "1.0,-1.0,1\n1.0,1.0,1\n");
}

TEST_CASE_FIXTURE(Sightings, "looks tell whether two who meet unseen pass or turn back") {
  for (const bool turn_back : {false, true}) {
    std::string table = "t,x,y,look,height_m\n";
    for (const int side : {-1, 1}) {
      table += frames(60, [&](double t) {
        const double x = side * 0.7 * (turn_back ? std::abs(t - 3) : 3 - t);
        const char* look = side > 0 ? "\"[9,1,1]\",1.5" : "\"[1,1,9]\",1.9";
        return std::abs(t - 3) < 0.75 ? "" : fmt::format("{:.3f},0,{}", x, look);
      });
    }
    std::filesystem::remove(path("map.db"));
    REQUIRE(track(table).status == 0);
    CHECK(rows("SELECT count(DISTINCT look), count(*) FROM sighting GROUP BY track_id") == "1,45\n1,45\n");
  }
}

TEST_CASE_FIXTURE(Sightings, "motion informs the type, by a table that users extend") {
  const std::string guesses = R"("{""pole"": 0.8, ""person"": 0.2}")";
  track("time_s,x,y,guesses\n" + frames(40, [&](double t) { return fmt::format("{},0,{}", 1.2 * t, guesses); }) +
        frames(40, [&](double) { return "0,9," + guesses; }));
  CHECK(rows("SELECT type, sightings FROM track ORDER BY y") == "person,40\npole,40\n");
  rows("UPDATE mobility SET moving = 0.6, stay_s = 60 WHERE type = 'pole'");
  REQUIRE(rsmap({"map", "map.db"}).status == 0);
  CHECK(rows("SELECT type, sightings FROM track ORDER BY y") == "pole,40\npole,40\n");
}

TEST_CASE_FIXTURE(Sightings, "a landmark's worth follows its type, its place and the span") {
  REQUIRE(map().status == 0);
  rows(
      "INSERT INTO mobility VALUES ('trolley', '', 0.2, 100, 2), ('trolley', 'room', 0, 900, 2);"
      "INSERT INTO landmark_span VALUES (100);"
      "INSERT INTO object (map_id, type, place_id, x, y) VALUES (1, 'trolley', NULL, 1, 0),"
      "  (1, 'trolley', (SELECT min(id) FROM room_overview), 2, 0), (1, 'wall', NULL, 3, 0)");
  CHECK(rows("SELECT round(worth, 3) FROM landmark WHERE span_s = 100 AND y = 0 ORDER BY x") == "0.4\n0.9\n1.0\n");
}

TEST_CASE_FIXTURE(Sightings, "a faulty table of sightings is refused by its row, and one row is enough") {
  CHECK(contains(track("when,x,y\n1,2,3\n").err, "needs a column time_s"));
  CHECK(contains(track("t,x,y\n1,2,3\n2,far,3\n").err, "must be numbers"));
  CHECK(contains(track("t,x,y\n1,2,3\n2,,3\n").err, "row 2"));
  CHECK(contains(track("t,x,y,look\n1,2,3,red\n").err, "row 1: CHECK constraint failed: look must be a JSON array"));
  CHECK(!std::filesystem::exists(path("map.db")));
  CHECK(track("t,x,y\n1,2,3\n").err == "");
  CHECK(rows("SELECT type, sightings FROM track") == "object,1\n");
}

TEST_CASE_FIXTURE(Sightings, "a walker in a laser log is tracked, and a bin is not, while the robot drives") {
  LaserWorld world{.noise_m = 0.008};
  world.add_walls({{-1, -3}, {7, -3}, {7, 3}, {-1, 3}, {-1, -3}});
  std::string log;
  for (int i = 0; i < 40; ++i) {
    const double swing = 0.2 * std::sin(0.55 * i);
    world.discs = {{{5, 2}, 0.15}, {{3.4, 0.1 * i - 2 + swing}, 0.06}, {{3.6, 0.1 * i - 2 - swing}, 0.06}};
    const std::string line = flaser_line(world.scan({0.03 * i, 0}, 0.005 * i));
    log += fmt::format("{}{} robot 0\n", line.substr(0, line.rfind("12.5 robot")), 0.1 * i);
  }
  write("walk.log", log);
  REQUIRE(rsmap({"map", "walk.log", "-o", "map.db"}).status == 0);
  CHECK(rows("SELECT count(*) FROM scan_cluster") == "0\n");
  REQUIRE(rsmap({"map", "walk.log", "--people", "-o", "map.db"}).status == 0);
  CHECK(rows("SELECT type, sightings > 35, round(vy), round(y) FROM track") == "person,1,1.0,2.0\n");
  CHECK(contains(map({"--people"}).err, "people are found in laser scans"));
}

TEST_CASE_FIXTURE(Sightings, "a folder's scans get KITTI's poses and times, in the order of their numbers") {
  std::filesystem::create_directories(path("run/velodyne"));
  write("run/velodyne/9.xyz", "5 0 0\n5 1 0\n5 0 1\n");
  write("run/velodyne/10.xyz", "3 0 0\n3 1 0\n3 0 1\n3 1 1\n");
  write("run/poses.txt", "1 0 0 0 0 1 0 0 0 0 1 0\r\n1 0 0 0 0 1 0 0 0 0 1 2\r\n");
  const auto import = [&] { return rsmap({"sql", "map.db", "-c", "IMPORT 'run'"}).err; };
  CHECK(contains(import(), "as a camera's poses do"));
  write("run/calib.txt", "Tr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n");
  write("run/times.txt", "0.5\n");
  CHECK(contains(import(), "1 times for 2 scans"));
  write("run/times.txt", "2011-09-26 13:02:25.5\n2011-09-26 13:02:25.625\n");
  CHECK(import() == "");
  CHECK(rows("SELECT points, sensor_x, time_ns FROM cloud ORDER BY number") ==
        "3,0.0,1317042145500000000\n4,2.0,1317042145625000000\n");
  CHECK(rows("SELECT DISTINCT round(x, 2) FROM cloud_point") == "5.0\n");
}

TEST_CASE_FIXTURE(Sightings, "a drive through traffic becomes one map, in which no moving car is smeared") {
  REQUIRE(std::system(fmt::format("'{}-simulate' drive --sample '{}'", RSMAP_COMMAND, path("drive")).c_str()) == 0);
  REQUIRE(rsmap({"map", "drive", "-o", "map.db"}).status == 0);
  rows(R"(IMPORT 'drive/true_things.csv' INTO truth;
          CREATE TABLE driven AS SELECT id, x + 0.9 * vx AS x, y + 0.9 * vy AS y, vx, vy FROM truth
          WHERE type = 'car' AND abs(vx) + abs(vy) > 5 AND abs(x + 10) < 30 AND abs(y) < 15)");
  CHECK(rows("SELECT count(*) > 1 FROM driven") == "1\n");
  // Each has a track with its velocity, and its object is no longer than a car.
  CHECK(rows(R"(SELECT id FROM driven d WHERE NOT EXISTS (
                  SELECT 1 FROM track t JOIN primitive p ON p.object_id = t.object_id
                  WHERE t.type = 'car' AND abs(t.x - d.x) + abs(t.y - d.y) < 3 AND abs(t.vx - d.vx) + abs(t.vy - d.vy) < 3
                  GROUP BY t.id HAVING max(max(p.x) - min(p.x), max(p.y) - min(p.y)) < 5.5))") == "");
  // No car stands on the stretch that it has left.
  CHECK(rows(R"(SELECT o.id FROM driven d, inferred_object o
                WHERE o.type = 'car' AND abs(o.x - (d.x - 0.6 * d.vx)) + abs(o.y - (d.y - 0.6 * d.vy)) < 1.5)") == "");
}
