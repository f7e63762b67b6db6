#include "mapping/office_files.hpp"

using namespace rsmap::test;

TEST_CASE_FIXTURE(OfficeFiles, "a grid gets walls and furniture on request, with its doors attached") {
  REQUIRE(map({"--walls"}).status == 0);
  CHECK(rows("SELECT round(y, 1), round(width_m), count(*), (SELECT count(*) FROM wall_place WHERE object_id = id) "
             "FROM wall_door JOIN object ON id = wall_id GROUP BY id") == "3.1,18.0,4,5\n");
  CHECK(rows("SELECT count(DISTINCT place_id) FROM object WHERE type = 'furniture'") == "4\n");
  REQUIRE(map({"--name", "office"}).status == 0);
  CHECK(rows("SELECT DISTINCT type FROM object") == "door\n");
}
