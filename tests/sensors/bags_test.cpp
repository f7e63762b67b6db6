#include <fstream>
#include <set>

#include "sensors/log_files.hpp"
#include "support/data.hpp"

using namespace rsmap::sensors;
using namespace rsmap::test;
namespace fs = std::filesystem;

namespace {

/// make.py there tells what is in them.
const fs::path bags = fs::path(RSMAP_SOURCE_DIR) / "tests/sensors/bags";

std::string bytes_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void check_crossing(const std::vector<Scan>& scans) {
  REQUIRE(scans.size() == 8);
  for (int i = 0; i < 8; ++i) {
    const Scan& scan = scans[i];
    const double yaw = 2.125 + i * 0.25;
    CHECK(scan.time_ns == 1'700'000'000'250'000'001 + i * std::int64_t{500'000'000});
    CHECK(scan.frame == "laser");
    CHECK(cv::norm(scan.position - cv::Point2d(yaw + 0.2 * std::cos(yaw), 2 + 0.2 * std::sin(yaw))) < 1e-6);
    CHECK(std::abs(std::remainder(scan.yaw - yaw, 2 * CV_PI)) < 1e-6);
    int on_walls = 0;
    for (int beam = 4; beam < scan.beams(); ++beam) {
      const cv::Point2d echo = scan.echo(beam);
      on_walls += std::abs(std::max(std::abs(echo.x - 3) - 3, std::abs(echo.y - 2) - 2)) < 1e-4;
    }
    CHECK(on_walls == 56);
    for (int beam = 0; beam < 4; ++beam) CHECK(!scan.has_echo(beam));
  }
}

}  // namespace

TEST_CASE_FIXTURE(LogFiles, "every container gives the same scans, interpolated and turned the right way up") {
  for (const std::string name : {"bz2.bag", "lz4.bag", "plain.bag.gz", "sqlite", "sqlite/", "sqlite/metadata.yaml",
                                 "sqlite/sqlite.db3", "packed-file", "packed-messages", "big-endian.mcap", "split"}) {
    CAPTURE(name);
    const Recording recording = load(bags / name);
    check_crossing(recording.scans);
    CHECK(recording.frame == "map");
    CHECK(warnings == "");
  }
}

TEST_CASE_FIXTURE(LogFiles, "odometry stands in for tf, with a warning") {
  const Recording recording = load(bags / "odometry.mcap");
  check_crossing(recording.scans);
  CHECK(recording.frame == "odom");
  CHECK(contains(warnings, "only odometry"));

  CHECK(load(bags / "short-odometry.mcap").scans.size() == 4);
  CHECK(contains(warnings, "taken to lie at 'base_link'"));
  CHECK(contains(warnings, "4 of the 8 scans of /scan have no pose in 'odom'"));
}

TEST_CASE_FIXTURE(LogFiles, "the user chooses among topics") {
  const fs::path bag = bags / "several.mcap";
  CHECK(contains(refusal(bag), "/map (2 grids), /rear (8 scans), /scan (8 scans); choose with --topic"));
  CHECK(contains(refusal(bag, "/front"), "no scans, grids or clouds on /front, only on /map"));
  check_crossing(load(bag, "rear").scans);
  CHECK(load(bag, "/scan, /rear").scans.size() == 16);
  check_crossing(load(bags / "ros1.mcap").scans);
  CHECK(contains(warnings, "using /scan, out of /map (2 grids)"));
}

TEST_CASE_FIXTURE(LogFiles, "a grid topic gives its last grid, bottom row first") {
  for (const char* name : {"several.mcap", "ros1.mcap"}) {
    const Recording recording = load(bags / name, "/map,/scan");
    check_crossing(recording.scans);
    const OccupancyGrid& grid = recording.grid;
    CHECK(grid.resolution_m == 0.1);
    CHECK(cv::countNonZero(grid.cells == free_cell) == 2400);
    CHECK(grid.cells(cv::Point(grid.to_pixel({3, -0.05}))) == occupied_cell);
    CHECK(grid.cells(cv::Point(grid.to_pixel({3, 4.05}))) == unknown_cell);
  }
}

TEST_CASE_FIXTURE(LogFiles, "a file that is cut anywhere is refused by name and position") {
  for (const fs::path name : {"lz4.bag", "plain.bag.gz", "big-endian.mcap", "odometry.mcap", "sqlite/sqlite.db3",
                              "packed-file/packed-file.db3.zstd"}) {
    const std::string whole = bytes_of(bags / name);
    REQUIRE(whole.size() > 1000);
    for (size_t lost = 1; lost <= whole.size(); lost += 1 + lost / 8) {
      const std::string file = write(name.filename(), whole.substr(0, whole.size() - lost));
      CHECK(contains(refusal(file), file + ", byte "));
    }
  }
  const std::string whole = bytes_of(bags / "lz4.bag");
  // Between two records, so that none is cut.
  const size_t last_record = whole.rfind("op=\x06") - 8;
  CHECK(contains(refusal(write("cut.bag", whole.substr(0, last_record))), "ends before its index does"));
}

TEST_CASE_FIXTURE(LogFiles, "a damaged file is read or refused, and its lengths are not believed") {
  cv::RNG random(1);
  for (const char* name : {"big-endian.mcap", "lz4.bag", "bz2.bag"}) {
    const std::string whole = bytes_of(bags / name);
    for (int trial = 0; trial < 100; ++trial) {
      std::string damaged = whole;
      damaged.replace(random.uniform(0, static_cast<int>(whole.size()) - 4), 4, "\xFF\xFF\xFF\x3F");
      const std::string message = refusal(write(name, damaged));
      if (!message.empty()) CHECK(contains(message, name));
    }
  }
  std::string bag = bytes_of(bags / "lz4.bag");
  bag.replace(bag.find("compression=lz4"), 15, "compression=rar");
  CHECK(contains(refusal(write("rar.bag", bag)), "the compression 'rar' is not supported"));
  CHECK(contains(refusal(write("old.bag", "#ROSRECORD V1.2\n")), "only bags of version 2.0"));
}

TEST_CASE_FIXTURE(LogFiles, "a bag's folder is left as it was, even with a write-ahead log") {
  const std::string folder = path("a bag?#%");
  fs::create_directory(folder);
  const std::string file = write("a bag?#%/a.db3", bytes_of(bags / "sqlite/sqlite.db3"));
  const auto contents = [&] {
    std::set<std::pair<fs::path, std::string>> files;
    for (const auto& entry : fs::directory_iterator(folder)) files.emplace(entry.path(), bytes_of(entry));
    return files;
  };
  rsmap::Database(file).execute("PRAGMA journal_mode = WAL");
  auto before = contents();
  check_crossing(load(folder).scans);
  CHECK((contents() == before));

  rsmap::Database recorder(file);
  recorder.execute(
      "DELETE FROM messages WHERE id = (SELECT max(m.id) FROM messages m JOIN topics t ON t.id = topic_id "
      "WHERE name = '/scan')");
  before = contents();
  CHECK(load(folder).scans.size() == 7);
  CHECK((contents() == before));
}

TEST_CASE_FIXTURE(LogFiles, "a folder must hold all of one bag") {
  CHECK(contains(refusal(bags), "are not parts of one bag"));
  CHECK(contains(refusal(path("")), "is not a bag"));
  write("metadata.yaml", bytes_of(bags / "sqlite/metadata.yaml"));
  CHECK(contains(refusal(path("")), "lists sqlite.db3, which is not"));
}

DATA_TEST_CASE("real bags") {
  LogFiles files;
  const fs::path real = data_folder() / "indoor/ros-bags";
  for (const char* name :
       {"ros1-neato/drive_square_demo.bag", "ros2-neato/drive_square", "ros2-olin-mac/macfirst_floor_take_2"}) {
    const Recording recording = files.load(real / name, "/scan");
    CHECK(recording.frame == "odom");
    CHECK(recording.scans.size() > 180);
    CHECK(contains(files.warnings, "only odometry"));
  }
  CHECK(contains(files.refusal(real / "ros2-neato/drive_square"), "/scan (185 scans), /stable_scan"));
  CHECK(contains(files.refusal(real / "ros2-mcap-container-only/talker"), "no LaserScan, OccupancyGrid or"));
  CHECK(files.load(data_folder() / "indoor/leg-tracker/positive_2_extracted.bag.gz").scans[0].beams() == 768);
  CHECK(contains(files.warnings, "taken to stand still"));
}
