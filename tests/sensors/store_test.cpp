#include "store/store.hpp"

#include <doctest/doctest.h>

#include <opencv2/imgproc.hpp>
#include <rsmap/error.hpp>

#include "sensors/office.hpp"

using namespace rsmap::sensors;
using doctest::Approx;

namespace {

struct Stored {
  rsmap::Database database{":memory:"};

  double number(const std::string& query) {
    rsmap::Statement statement = database.prepare(query);
    REQUIRE(statement.step());
    return statement.real(0);
  }
};

constexpr double office_m2 = 4 * 4.3 * 5 + 17.8 * 2 + 4 * 0.9 * 0.2;

}  // namespace

TEST_CASE_FIXTURE(Stored, "the graph covers the floor and has an edge through each door, at any resolution") {
  for (const double zoom : {0.5, 1.0, 2.5}) {
    CAPTURE(zoom);
    OccupancyGrid grid{{}, 0.05 / zoom};
    cv::resize(rsmap::test::office_plan(), grid.cells, {}, zoom, zoom, cv::INTER_NEAREST);
    const auto id = store_grid(database, "office", "", grid);
    CHECK(number("SELECT sum(area_m2) FROM region") == Approx(office_m2).epsilon(0.02));
    CHECK(number("SELECT count(DISTINCT round((x - 2.45) / 4.5)) FROM passage JOIN primitive USING (id) "
                 "WHERE abs(y - 3.1) < 0.2 AND abs(width_m - 0.9) < 0.11") == 4);
    CHECK(number("SELECT count(DISTINCT component) FROM connected_components((SELECT graph(region1, region2) FROM "
                 "passage))") == 1);
    const cv::Mat1i regions = paint_regions(database, id, grid.cells.size(), "id");
    CHECK(cv::countNonZero((grid.cells == free_cell) & (regions == 0)) == 0);
    CHECK(cv::countNonZero((grid.cells == unknown_cell) & (regions > 0)) == 0);
  }
}

TEST_CASE_FIXTURE(Stored, "positions and directions are in the map's frame") {
  store_grid(database, "office", "", {rsmap::test::office_plan(), 0.05, {100, 200}, CV_PI / 2});
  CHECK(number("SELECT count(*) FROM passage JOIN primitive USING (id) "
               "WHERE abs(x - 96.9) < 0.2 AND abs(y - 202.45) < 0.1 AND abs(cos(yaw)) < 0.2") > 0);
  CHECK(number("SELECT sum(area_m2 * mean_y) / sum(area_m2) FROM region") == Approx(209.9).epsilon(0.0005));
}

TEST_CASE_FIXTURE(Stored, "storing a name again replaces that map alone, and leaves no orphans") {
  const OccupancyGrid grid{rsmap::test::office_plan()};
  CHECK(store_grid(database, "a", "", grid) == 1);
  const double primitives = number("SELECT count(*) FROM primitive");
  CHECK(store_grid(database, "b'; --", "", grid) == 2);
  CHECK(store_grid(database, "a", "", grid) == 1);
  CHECK(number("SELECT count(*) FROM primitive") == 2 * primitives);
  CHECK(database.execute("PRAGMA foreign_key_check").rows.empty());

  database.execute("PRAGMA foreign_keys = ON; DELETE FROM map");
  CHECK(number("SELECT (SELECT count(*) FROM primitive) + (SELECT count(*) FROM passage_side)") == 0);
}

TEST_CASE_FIXTURE(Stored, "a grid with nowhere to stand is refused") {
  CHECK_THROWS_AS(store_grid(database, "black", "", {cv::Mat1b(50, 50, occupied_cell)}), rsmap::Error);
  CHECK_THROWS_AS(store_grid(database, "tiny", "", {cv::Mat1b(1, 1, free_cell)}), rsmap::Error);
}

TEST_CASE_FIXTURE(Stored, "noise and open ground are ordinary input") {
  cv::Mat1b noise(200, 200);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  store_grid(database, "noise", "", {(noise > 20) & free_cell});
  store_grid(database, "field", "", {cv::Mat1b(200, 200, free_cell)});
  CHECK(number("SELECT sum(area_m2) FROM region WHERE map_id = 1") > 50);
  CHECK(number("SELECT sum(area_m2) FROM region WHERE map_id = 2") == Approx(100).epsilon(0.01));
}
