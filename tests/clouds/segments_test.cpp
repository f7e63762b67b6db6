#include <fmt/core.h>

#include <opencv2/core.hpp>

#include "clouds/cloud_files.hpp"
#include "points/segments/neighbourhoods.hpp"

using namespace rsmap::sensors;
using namespace rsmap::test;

namespace {

/// A hillside with a wall 4 m high, a mast 5 m high and 0.15 m in radius, a bush, and a reflection under the ground.
std::string yard(int seed, double slope, const cv::Point3d& corner = {}) {
  cv::RNG random(seed);
  std::string text;
  const auto add = [&](double x, double y, double height, const char* label) {
    text += fmt::format("{:.3f} {:.3f} {:.3f} {}\n", corner.x + x, corner.y + y + random.gaussian(0.005),
                        corner.z + slope * x + height + random.gaussian(0.005), label);
  };
  const auto between = [&](double low, double high) { return random.uniform(low, high); };
  const double shift = between(-2, 2);
  for (int i = 0; i < 12000; ++i) add(between(0, 20), between(0, 12), 0, "lawn");
  for (int i = 0; i < 5000; ++i) add(between(3, 17), 12, between(0, 4), "wall");
  for (int i = 0; i < 1500; ++i) add(5 + shift + 0.15 * std::cos(i), 4 + 0.15 * std::sin(i), between(0, 5), "mast");
  for (int i = 0; i < 3000; ++i) add(14 + shift + between(-1, 1), between(3, 5), between(0.3, 2.3), "bush");
  add(10, 8, -2, "lawn");
  return text;
}

}  // namespace

TEST_CASE("neighbourhoods are those of a search through all pairs, and their spread is that of OpenCV's PCA") {
  cv::RNG random(1);
  Points3f points(1500);
  for (cv::Point3f& point : points) point = cv::Point3d(random.gaussian(2), random.gaussian(1), random.gaussian(0.5));
  const Neighbourhoods near(points, 0.6F, Neighbourhoods::Keep::members_too);
  for (int point = 0; point < std::ssize(points); point += 3) {
    std::vector<int> expected;
    Points3f members;
    for (int other = 0; other < std::ssize(points); ++other) {
      if (cv::norm(points[other] - points[point]) > 0.6) continue;
      expected.push_back(other);
      members.push_back(points[other]);
    }
    REQUIRE(std::ranges::is_permutation(near.members(point), expected));
    if (members.size() < 5) continue;
    const cv::PCA pca(cv::Mat(members).reshape(1), {}, cv::PCA::DATA_AS_ROW);
    for (int axis = 0; axis < 3; ++axis) {
      CHECK(std::abs(near.spread(point).deviation_m[axis] - std::sqrt(pca.eigenvalues.at<float>(axis))) < 1e-3);
    }
  }
}

TEST_CASE_FIXTURE(CloudFiles,
                  "ground, planes and cylinders are found and measured, on a slope and far from the origin") {
  for (const auto& [slope, corner] : {std::pair(0.0, cv::Point3d()), {0.15, {584000, 4477000, 300}}}) {
    load(write("yard.xyz", yard(1, slope, corner)));
    const auto of = [&](const std::string& label, const std::string& measure) {
      return number(fmt::format(
          "SELECT {} FROM cloud_segment JOIN annotation a ON primitive_id = id WHERE a.type = '{}'", measure, label));
    };
    for (const auto& [label, shape] :
         {std::pair("lawn", "ground"), {"wall", "plane"}, {"mast", "cylinder"}, {"bush", "lump"}}) {
      CHECK(of(label, fmt::format("total(points * (shape = '{}')) / sum(points)", shape)) > 0.8);
    }
    CHECK(std::abs(of("mast", "max(top_m)") - 5) < 0.15);
    CHECK(std::abs(of("mast", "avg(radius_m)") - 0.15) < 0.02);
    CHECK(std::abs(of("wall", "max(cluster_length_m)") - 14) < 0.3);
    CHECK(of("wall", "sum(points * abs(normal_y)) / sum(points)") > 0.98);
    CHECK(of("wall", "count(DISTINCT cluster)") == 1);
    CHECK(number("SELECT count(DISTINCT component) FROM connected_components((SELECT graph(a, b) FROM cloud_link))") ==
          1);
    CHECK(number("SELECT count(*) FROM cloud_link JOIN cloud_segment s ON s.id = a JOIN cloud_segment t ON t.id = b "
                 "WHERE s.z > t.z") == 0);
  }
}

TEST_CASE_FIXTURE(CloudFiles, "patches of ground do not straddle a kerb") {
  std::string text;
  for (int i = 0; i < 10000; ++i)
    text += fmt::format("{} {} {}\n", i % 100 * 0.07, (i - i % 100) * 0.0007, i % 100 < 38 ? 0 : 0.12);
  load(write("kerb.xyz", text));
  CHECK(number("SELECT total(points * (shape = 'ground' AND thickness_m < 0.01)) FROM cloud_segment") > 9500);
}

TEST_CASE_FIXTURE(CloudFiles, "one command learns a cloud's own classes, and another gives them to a new cloud") {
  write("labelled.xyz", yard(1, 0));
  write("new.xyz", yard(2, 0.05, {100, 200, 7}));
  const Outcome trained = rsmap({"train", "labelled.xyz", "--model", "segments", "-o", "mine.sql"});
  REQUIRE_MESSAGE(trained.status == 0, trained.err);
  const Outcome mapped = rsmap({"map", "new.xyz", "--model", "mine.sql", "-o", "new.db"});
  REQUIRE_MESSAGE(mapped.status == 0, mapped.err);
  database = rsmap::Database(path("new.db"));
  CHECK(number("SELECT total(points * (s.type = a.type)) / sum(points) FROM inferred_cloud_segment s "
               "JOIN annotation a ON primitive_id = id") > 0.97);
  CHECK(number("SELECT count(*) FROM object WHERE type = 'mast'") == 1);
  CHECK(number("SELECT count(type) FROM cloud_segment") == 0);
}

TEST_CASE_FIXTURE(CloudFiles, "a file that now holds another cloud makes a second map") {
  for (const int seed : {1, 2}) {
    write("yard.xyz", yard(seed, 0));
    REQUIRE(rsmap({"map", "yard.xyz", "-o", "map.db"}).status == 0);
  }
  CHECK(contains(rsmap({"sql", "map.db", "-c", "SELECT name FROM map JOIN cloud ON map_id = map.id"}).out, "yard-2"));
}
