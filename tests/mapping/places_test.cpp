#include <fmt/core.h>

#include <opencv2/imgproc.hpp>
#include <utility>

#include "mapping/office_files.hpp"

using rsmap::test::office_plan;
using rsmap::test::OfficeFiles;

namespace {

struct Plans : OfficeFiles {
  cv::Mat1w labels_of(const cv::Mat1b& plan) {
    cv::imwrite(path("office.png"), plan);
    REQUIRE(map({"--labels", "labels.png"}).status == 0);
    return cv::imread(path("labels.png"), cv::IMREAD_UNCHANGED);
  }

  void simulate(int seed) {
    const auto simulator = std::filesystem::path(RSMAP_COMMAND).replace_filename("rsmap-simulate");
    REQUIRE(std::system(fmt::format("'{}' --sample '{}' --seed {}", simulator.string(), path(""), seed).c_str()) == 0);
    write("office.yaml", read("building.yaml"));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Plans, "the floor under a cupboard is its room's, and a thick wall is nobody's") {
  cv::Mat1b plan = office_plan();
  plan(cv::Rect(20, 20, 32, 14)) = 0;
  plan(cv::Rect(20, 20, 31, 13)) = 205;
  plan(cv::Rect(192, 20, 12, 100)) = 0;
  plan(cv::Rect(193, 20, 10, 100)) = 205;
  const cv::Mat1w labels = labels_of(plan);
  CHECK(labels(25, 30) == labels(100, 60));
  CHECK(labels(70, 198) == 0);
}

TEST_CASE_FIXTURE(Plans, "a place's point is not inside a ring of chairs") {
  cv::Mat1b plan = office_plan();
  plan(cv::Rect(20, 20, 86, 100)) = 254;
  const cv::Rect ring(40, 44, 48, 56);
  for (int step = 0; step <= 56; step += 8) {
    for (const int x : {ring.x, ring.br().x}) plan(cv::Rect(x, ring.y + step, 2, 2)) = 0;
    for (const int y : {ring.y, ring.br().y}) plan(cv::Rect(ring.x + std::min(step, 48), y, 2, 2)) = 0;
  }
  const int room = labels_of(plan)(30, 30);
  CHECK(rows(fmt::format("SELECT x BETWEEN 2 AND 4.5 AND y BETWEEN 4.1 AND 7 FROM place WHERE id = {}", room)) ==
        "0\n");
}

TEST_CASE_FIXTURE(Plans, "where a hallway forks there is one junction") {
  cv::Mat1b plan;
  cv::copyMakeBorder(office_plan(), plan, 0, 200, 0, 0, cv::BORDER_CONSTANT, 205);
  plan(cv::Rect(170, 164, 48, 200)) = 0;
  plan(cv::Rect(174, 160, 40, 200)) = 254;
  for (int top = 170; top < 340; top += 90) {
    plan(cv::Rect(218, top - 2, 84, 90)) = 0;
    plan(cv::Rect(218, top, 80, 86)) = 254;
    plan(cv::Rect(214, top + 40, 4, 18)) = 254;
  }
  labels_of(plan);
  CHECK(rows("SELECT count(*), min(abs(x - 9.7) < 0.5 AND abs(y - 11.6) < 1) FROM connector WHERE type = 'junction'") ==
        "1,1\n");
}

TEST_CASE_FIXTURE(Plans, "all floor that a robot can reach is in some place") {
  for (const int seed : {1'000'001, 1'000'004, 1'000'007}) {
    simulate(seed);
    REQUIRE(map({"--labels", "labels.png", "--name", std::to_string(seed)}).status == 0);
    const double resolution_m = std::stod(rows("SELECT resolution_m FROM grid ORDER BY map_id DESC LIMIT 1"));
    const cv::Mat1w labels = cv::imread(path("labels.png"), cv::IMREAD_UNCHANGED);
    cv::Mat1f room;
    cv::distanceTransform(cv::imread(path("building.pgm"), cv::IMREAD_GRAYSCALE) == 254, room, cv::DIST_L2, 5);
    cv::Mat1i pieces;
    const int count = cv::connectedComponents(room * resolution_m > 0.3, pieces);
    int largest = 0;
    cv::Mat1b reachable;
    for (int piece = 1; piece < count; ++piece) {
      const int labelled = cv::countNonZero((pieces == piece) & (labels > 0));
      if (labelled > std::exchange(largest, std::max(largest, labelled))) reachable = pieces == piece;
    }
    REQUIRE(largest > 5000);
    CHECK(largest == cv::countNonZero(reachable));
  }
}

TEST_CASE_FIXTURE(Plans, "doubtful places have runners-up, and whole-place features choose among them") {
  simulate(1'000'004);
  REQUIRE(map().status == 0);
  CHECK(rows("SELECT count(*) FROM place WHERE confidence NOT BETWEEN 0 AND 1 OR confidence ISNULL") == "0\n");
  CHECK(rows(R"(SELECT avg(confidence) FILTER (WHERE doubtful) < avg(confidence) FILTER (WHERE NOT doubtful)
                FROM (SELECT confidence, id IN (SELECT place_id FROM place_runner_up) AS doubtful FROM place))") ==
        "1\n");
  for (const int bonus : {30, -30}) {
    write("bonus.sql",
          fmt::format("UPDATE rs_weight SET value = {} WHERE template = 'whole_place' AND feature = 'bias';", bonus));
    REQUIRE(map({"--model", "bonus.sql", "--name", std::to_string(bonus)}).status == 0);
  }
  CHECK(rows("SELECT sum(map_id = 2) > sum(map_id = 3) FROM place") == "1\n");
}
