#include "mapping/streets/street_files.hpp"
#include "streets/georeference.hpp"

using rsmap::sensors::Georeference;
using rsmap::test::contains;
using rsmap::test::StreetFiles;

namespace {

double miss_m(const char* reference, cv::Point2d degrees, cv::Point2d expected_m) {
  return cv::norm(Georeference(reference).to_map(degrees).value() - expected_m);
}

std::string line(const std::string& properties, const std::string& positions) {
  return fmt::format(R"({{"type":"Feature","properties":{},"geometry":{{"type":"LineString","coordinates":{}}}}})",
                     properties, positions);
}

std::string collection(const std::string& features) {
  return R"({"type":"FeatureCollection","features":[)" + features + "]}";
}

const std::string forks = R"(SELECT count(*) FROM (SELECT node1 AS node FROM street_piece
                             UNION ALL SELECT node2 FROM street_piece) GROUP BY node HAVING count(*) > 2 ORDER BY 1)";

}  // namespace

TEST_CASE("degrees become the metres that PROJ gives") {
  CHECK(miss_m("utm32n", {8.4037, 49.0112}, {456395.0016, 5428872.1144}) < 0.002);
  CHECK(miss_m("UTM 56S", {151.2153, -33.8568}, {334900.5697, 6252288.7529}) < 0.002);
  // The ends of geodesics: 100 m at 30 degrees from east, and 50 m east across the antimeridian.
  CHECK(miss_m("8.4037, 49.0112, 30", {8.404883826997237, 49.01164959394786}, {100, 0}) < 0.002);
  CHECK(miss_m("179.9999,-17", {-179.9996304539614, -16.999999999458744}, {50, 0}) < 0.002);
  for (const char* wrong : {"utm61n", "utm32", "8.4", "49,181", "1,2,3,4", "1,2,north"})
    CHECK_THROWS(Georeference(wrong));
}

TEST_CASE_FIXTURE(StreetFiles, "lines meet where they cross or nearly touch, except on bridges") {
  write_ground();
  write(
      "s.geojson",
      "\xEF\xBB\xBF" +
          collection(line(R"({"highway":"primary","name":"King's Way","lanes":"2"})", "[[-500,0],[500,0]]") + ",\r\n" +
                     line(R"({"highway":"primary","name":"King's Way","lanes":"2"})", "[[500,0],[-500,0]]") + "," +
                     line(R"({"highway":"residential","width":"5.5 m"})", "[[-20,-20,3],[-20,20,3]]") + "," +
                     line(R"({"highway":"footway"})", "[[5,0.4],[5,20]]") + "," +
                     line(R"({"highway":"trunk","bridge":"yes","width":10})", "[[20,-20],[20,20]]") + "," +
                     line(R"({"waterway":"river"})", "[[0,-20],[0,20]]") +
                     R"(,{"type":"Feature","properties":null,"geometry":null})"));
  REQUIRE(sql("IMPORT 'ground.xyz'").status == 0);
  for (int time = 0; time < 2; ++time) {
    CHECK(sql("IMPORT 's.geojson' INTO ground WITH (georeference = 'metres')").err.empty());
    CHECK(rows(forks) == "3\n4\n");
  }
  CHECK(rows("SELECT type, width_m FROM street_piece GROUP BY 2") ==
        "pavement,2.0\nstreet,5.5\nstreet,6.4\nstreet,10.0\n");
  CHECK(number("SELECT sum(abs(x2 - x1)) FROM street_piece WHERE name = 'King''s Way'") ==
        doctest::Approx(120).epsilon(0.05));
}

TEST_CASE_FIXTURE(StreetFiles, "a file in degrees needs to be told where the map is") {
  write_ground(456395, 5428872);
  write("s.geojson", R"({"type":"LineString","coordinates":[[8.4037,49.0112],[8.4038,49.0112]]})");
  REQUIRE(sql("IMPORT 'ground.xyz'").status == 0);
  CHECK(contains(sql("IMPORT 's.geojson' INTO ground").err, "set georeference"));
  CHECK(contains(sql("IMPORT 's.geojson' INTO ground WITH (georeference = '49.0112,8.4037')").err,
                 "longitude comes first"));
  CHECK(sql("IMPORT 's.geojson' INTO ground WITH (georeference = 'utm32n')").err.empty());
  const std::string start = "SELECT round(min(x1), 1) FROM street_piece";
  CHECK(rows(start) == "456395.0\n");

  for (const auto& [text, cause] : {std::pair{R"({"type":"LineString","coordinates":[[8.4,49],[8)", "not JSON"},
                                    {R"({"type":"LineString","coordinates":[[8.4],[8.5]]})", "position"},
                                    {R"({"type":"LineString","coordinates":[[456395,1],[2,3]]})", "no longitude"},
                                    {R"({"type":"Point","coordinates":[8.4,49]})", "no LineString"},
                                    {R"({"type":"Topology"})", "no type"}}) {
    write("bad.geojson", text);
    CHECK(contains(sql("IMPORT 'bad.geojson' INTO ground WITH (georeference = 'utm32n')").err, cause));
  }
  CHECK(rows(start) == "456395.0\n");
}
