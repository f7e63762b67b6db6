#include <opencv2/imgproc.hpp>

#include "mapping/office_files.hpp"
#include "support/data.hpp"

using rsmap::test::contains;
using rsmap::test::OfficeFiles;
namespace fs = std::filesystem;

TEST_CASE_FIXTURE(OfficeFiles, "an office becomes rooms, a hallway and the doors between them") {
  const auto outcome = map({"--labels", "labels.png", "--picture", "picture.png"});
  CHECK(outcome.err.empty());
  CHECK(outcome.out == "map.db: map 1 'office' has 4 rooms, 1 hallway, 4 doors\n");
  CHECK(rows("SELECT count(*) FROM inferred_place WHERE type = 'room' AND abs(area_m2 - 21.5) < 0.5") == "4\n");
  CHECK(rows(R"(SELECT count(*) FROM connector c JOIN object o ON o.id = c.object_id
                JOIN inferred_place a ON a.id = c.place1 JOIN inferred_place b ON b.id = c.place2
                WHERE a.type <> b.type AND abs(c.y - 3.1) < 0.2 AND abs(mod(c.x, 4.5) - 2.45) < 0.1)") == "4\n");
  CHECK(rows("SELECT count(*) FROM pragma_foreign_key_check") == "0\n");

  const cv::Mat labels = cv::imread(path("labels.png"), cv::IMREAD_UNCHANGED);
  REQUIRE(labels.type() == CV_16U);
  REQUIRE(labels.size() == rsmap::test::office_plan().size());
  CHECK(rows("SELECT id FROM inferred_place WHERE type = 'hallway'") ==
        std::to_string(labels.at<ushort>(140, 200)) + "\n");
  CHECK(labels.at<ushort>(5, 5) == 0);
  const ushort under_table_leg = labels.at<ushort>(45, 50);
  CHECK(under_table_leg == labels.at<ushort>(30, 30));

  const cv::Mat3b picture = cv::imread(path("picture.png"));
  CHECK(cv::countNonZero(picture.reshape(1) == 215) > 200);  // The doors' red.
}

TEST_CASE_FIXTURE(OfficeFiles, "a turned building has the same places") {
  cv::Mat1b turned;
  cv::Mat1d turn = cv::getRotationMatrix2D({198, 92}, 33, 1);
  turn(1, 2) += 100;
  cv::warpAffine(rsmap::test::office_plan(), turned, turn, {396, 396}, cv::INTER_LINEAR, cv::BORDER_CONSTANT, 205);
  cv::imwrite(path("turned.png"), turned);
  CHECK(contains(rsmap({"map", "turned.png", "--resolution", "0.05", "-o", "map.db"}).out,
                 "4 rooms, 1 hallway, 4 doors"));
}

TEST_CASE_FIXTURE(OfficeFiles, "a database holds many maps, and --name replaces one") {
  rows("CREATE TABLE notes AS SELECT 'mine' AS note");
  map();
  fs::create_directory(path("upstairs"));
  write("upstairs/office.yaml", "image: ../office.png\nresolution: 0.05\norigin: [0, 0, 0]\n");
  CHECK(contains(rsmap({"map", "upstairs/office.yaml", "-o", "map.db"}).out, "map 2 'office-2'"));
  const std::string upstairs = rows("SELECT * FROM inferred_place WHERE map_id = 2");
  CHECK(contains(map({"--name", "office"}).out, "map 1 'office'"));
  CHECK(contains(map({"--name", "Bob's \"floor\""}).out, "map 3"));
  CHECK(rows("SELECT map_id, count(*) FROM inferred_place GROUP BY 1") == "1,5\n2,5\n3,5\n");
  CHECK(rows("SELECT * FROM inferred_place WHERE map_id = 2") == upstairs);
  CHECK(rows("SELECT count(*) FROM inferred_region") == rows("SELECT count(*) FROM region"));
  CHECK(rows("SELECT count(*) FROM pragma_foreign_key_check") == "0\n");
  CHECK(rows("SELECT * FROM notes") == "mine\n");
  CHECK(contains(map().out, "map 1 'office'"));
}

TEST_CASE_FIXTURE(OfficeFiles, "a failed run changes no file") {
  write("labels.png", "precious");
  CHECK(map({"--labels", "labels.png", "--picture", "missing/picture.png"}).status == 1);
  CHECK(read("labels.png") == "precious");
  for (const auto& file : fs::directory_iterator(path(""))) CHECK(file.path().extension() != ".part");
  CHECK_FALSE(fs::exists(path("map.db")));

  map();
  const std::string before = read("map.db");
  write("bad.sql", "DELETE FROM place;\nSELECT nonsense;");
  const auto outcome = map({"--model", "bad.sql"});
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.err, "bad.sql:2"));
  CHECK(read("map.db") == before);

  CHECK(rsmap({"map", "office.yaml", "-o", "labels.png"}).status == 1);
  CHECK(read("labels.png") == "precious");
}

TEST_CASE_FIXTURE(OfficeFiles, "wrong calls and bad input are told apart") {
  CHECK(rsmap({"map", "office.yaml"}).status == 2);
  CHECK(map({"--picture", "office.png"}).status == 2);
  CHECK(map({"--picture", "a.png", "--labels", "./a.png"}).status == 2);
  CHECK(contains(rsmap({"map", "office.png", "-o", "map.db"}).err, "resolution"));
  CHECK(contains(rsmap({"map", "gone.yaml", "-o", "map.db"}).err, "there is no file gone.yaml"));
  write("office.png", read("office.png").substr(0, 100));
  CHECK(contains(map().err, "cut short"));
}

TEST_CASE_FIXTURE(OfficeFiles, "a single closed room is one place") {
  cv::Mat1b room(100, 100, static_cast<uchar>(0));
  room(cv::Rect(10, 10, 80, 80)) = 254;
  cv::imwrite(path("office.png"), room);
  CHECK(map().out == "map.db: map 1 'office' has 1 room\n");
}

TEST_CASE_FIXTURE(OfficeFiles, "IMPORT stores primitives and infers nothing") {
  rows("IMPORT 'office.png' INTO ground WITH (resolution = 0.05)");
  CHECK(rows("SELECT name, (SELECT count(*) > 3 FROM passage), (SELECT count(*) FROM place) FROM map") ==
        "ground,1,0\n");
  map({"--name", "ground"});
  CHECK(contains(rsmap({"sql", "map.db", "-c", "IMPORT 'office.yaml' INTO ground"}).err, "replace = 1"));
  rows("IMPORT 'office.yaml' INTO ground WITH (replace = 1)");
  CHECK(rows("SELECT count(*) FROM inferred_place") == "0\n");
}

DATA_TEST_CASE("a real office has rooms along a hallway") {
  OfficeFiles files;
  REQUIRE(
      files.rsmap({"map", rsmap::test::data_folder() / "indoor/ros-maps/strands/g4s_y2.yaml", "-o", "map.db"}).status ==
      0);
  CHECK(files.rows("SELECT count(*) BETWEEN 10 AND 40 FROM inferred_place WHERE type = 'room'") == "1\n");
  CHECK(files.rows(R"(SELECT type FROM inferred_place p
                      ORDER BY (SELECT count(*) FROM connector WHERE p.id IN (place1, place2)) DESC LIMIT 1)") ==
        "hallway\n");
}
