#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

#include "support/workspace.hpp"

using rsmap::test::contains;
using rsmap::test::Outcome;

namespace {

struct Drum {
  cv::Point2d at;
  /// Those of its two halves: the one that faces +x, and the other.
  std::array<const char*, 2> colours;
};

constexpr const char* red = "200 40 40";
constexpr const char* green = "40 160 60";
constexpr const char* blue = "40 60 200";
constexpr const char* yellow = "220 200 40";
const std::vector<Drum> yard{
    {{0, 0}, {red, green}}, {{2.5, 0.3}, {blue, yellow}}, {{0.4, 1.8}, {red, blue}}, {{2, 2.4}, {green, yellow}}};

struct Robots : rsmap::test::Workspace {
  /// Maps drums on a floor, as a robot does whose frame lies at `origin` and is turned by `yaw`.
  Outcome map(const std::string& name, const std::vector<Drum>& drums, cv::Point2d origin, double yaw,
              std::vector<std::string> options) {
    std::string text;
    const auto add = [&](cv::Point2d at, double z, const char* colour) {
      at -= origin;
      text += fmt::format("{:.3f} {:.3f} {:.3f} {}\n", at.x * std::cos(yaw) + at.y * std::sin(yaw),
                          at.y * std::cos(yaw) - at.x * std::sin(yaw), z, colour);
    };
    for (int i = 0; i < 80 * 80; ++i) add({i % 80 * 0.06 - 1, std::floor(i / 80.0) * 0.06 - 1}, 0, "90 90 90");
    for (const Drum& drum : drums) {
      for (int i = 0; i < 1500; ++i) {
        const cv::Point2d outwards(std::cos(i * 2.4), std::sin(i * 2.4));
        add(drum.at + 0.25 * outwards, i * 0.7 / 1500, drum.colours.at(outwards.x > 0 ? 0 : 1));
      }
    }
    options.insert(options.begin(), {"map", write(name + ".xyz", text), "-o", name + ".db", "--setting", "indoor",
                                     "--columns", "x,y,z,red,green,blue"});
    return rsmap(options);
  }

  Robots() {
    const Outcome outcome = map("east", yard, {3, -1}, 2, {"--spatiograms", "em", "--export", "east.landmarks"});
    REQUIRE_MESSAGE(contains(outcome.out, "4 landmarks"), outcome.err);
  }

  std::string rows(const std::string& query) {
    const Outcome outcome = rsmap({"sql", "west.db", "--format", "csv", "-c", query});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.out.substr(outcome.out.find('\n') + 1);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Robots, "two maps are registered from a file of landmarks, and each match has the turn") {
  CHECK(contains(map("west", yard, {}, 0, {"--landmarks", "east.landmarks"}).out, "4 landmarks agree"));
  const std::string is_right =
      "SELECT robot, abs(x - 3) + abs(y + 1) + abs(z) + abs(yaw - 2) < 0.05 FROM map_registration";
  CHECK(rows(is_right) == "east,1\n");
  CHECK(rows("SELECT count(*) FROM landmark_match WHERE rank = 1 AND confirmed AND abs(turn - 2) < 0.1") == "4\n");
  CHECK(rsmap({"map", "east.landmarks", "-o", "west.db"}).status == 0);
  CHECK(rows(is_right) == "east,1\n");
  CHECK(rows("SELECT count(*) FROM shared_landmark") == "4\n");

  rows(
      "INSERT INTO category_evidence (map_id, x, y, category, likelihood) VALUES (1, -1.5, -2, 'kitchen', 1);"
      "UPDATE shared_landmark SET category = 'office'");
  CHECK(contains(rsmap({"map", "west.db"}).out, "3 landmarks agree"));
}

TEST_CASE_FIXTURE(Robots, "the same things in other places settle nothing") {
  std::vector<Drum> moved = yard;
  std::swap(moved[0].at, moved[1].at);
  std::swap(moved[2].at, moved[3].at);
  CHECK(contains(map("west", moved, {}, 0, {"--landmarks", "east.landmarks"}).out, "do not settle"));
  CHECK(rows("SELECT robot, yaw IS NULL, (SELECT total(confirmed) FROM landmark_match) FROM map_registration") ==
        "east,1,0.0\n");
}

TEST_CASE_FIXTURE(Robots, "a damaged file is refused by name, and a drawing has each landmark") {
  const std::string whole = read("east.landmarks");
  const auto error = [&](const std::string& text) {
    return rsmap({"map", write("bad.landmarks", text), "-o", "east.db"}).err;
  };
  CHECK(contains(error(whole.substr(0, whole.size() / 2)), "bad.landmarks is not a file of landmarks"));
  CHECK(contains(error(std::string(whole).replace(whole.rfind("\"x\""), 3, "\"u\"")), "landmark 4: it needs numbers"));
  CHECK(error("\xEF\xBB\xBF" + whole).empty());

  REQUIRE(rsmap({"export", "east.db", "-o", "east.svg", "--format", "spatiograms"}).status == 0);
  CHECK(std::ranges::count(read("east.svg"), '\n') == 4 + 2);
  CHECK(contains(read("east.svg"), "<ellipse"));
  CHECK(contains(map("west", yard, {}, 0, {"--export", "west.landmarks"}).err, "--spatiograms"));
}
