#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "mapping/office_files.hpp"

using rsmap::test::contains;

namespace {

const std::string networks = RSMAP_SOURCE_DIR "/tests/vision/scenes/";

struct ScenePhotos : rsmap::test::OfficeFiles {
  void save(const std::string& name, const cv::Mat& image) {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    cv::imwrite(path(name), image);
  }
  void save(const std::string& name, const cv::Vec3b& bgr) { save(name, cv::Mat3b(24, 32, bgr)); }

  /// Makes a map of the folder "photos", and returns any complaint.
  std::string import(std::vector<std::string> options) {
    options.insert(options.begin(), {"map", "photos", "-o", "map.db", "--name", "photos"});
    return rsmap(options).err;
  }
  double score(const std::string& category) {
    return std::stod(rows(fmt::format("SELECT p FROM scene_score WHERE category = '{}'", category)));
  }
};

}  // namespace

TEST_CASE_FIXTURE(ScenePhotos, "a network gets the pixels that it expects, and gives probabilities") {
  save("photos/a.png", cv::Vec3b(51, 102, 204));
  const auto softmax_of_first = [](double a, double b, double c) {
    return 1 / (1 + std::exp(2 * (b - a)) + std::exp(2 * (c - a)));
  };
  REQUIRE(import({"--scene-model", networks + "colours.onnx"}) == "");
  CHECK(score("blue") ==
        doctest::Approx(softmax_of_first(-0.206 / 0.225, -0.056 / 0.224, 0.315 / 0.229)).epsilon(1e-4));

  write("places.txt", "\xEF\xBB\xBF/k/kitchen 0\r\nn02699494 altar, table\r\n/k/kitchen 2\r\n");
  REQUIRE(import({"--scene-model", networks + "colours_last.onnx", "--scene-pixels", "unit", "--scene-labels",
                  "places.txt", "--scene-size", "16"}) == "");
  CHECK(score("altar") == doctest::Approx(softmax_of_first(0.4, 0.8, 0.2)));
  CHECK(score("kitchen") == doctest::Approx(1 - score("altar")));
}

TEST_CASE_FIXTURE(ScenePhotos, "classified frames colour the places where they were taken") {
  save("red.png", cv::Vec3b(0, 0, 255));
  save("blue.png", cv::Vec3b(255, 0, 0));
  write("frames.txt", "red.png 3 2 0\nblue.png 7 4 1.57\n");
  REQUIRE(map({"--images", "frames.txt", "--scene-model", networks + "colours.onnx"}).err == "");
  CHECK(rows("SELECT type, category FROM place_scene JOIN inferred_place ON id = place_id WHERE p > 0.5 ORDER BY 1") ==
        "hallway,red\nroom,blue\n");
}

TEST_CASE_FIXTURE(ScenePhotos, "new categories stand beside the network's own") {
  cv::RNG random(1);
  for (int number = 0; number < 10; ++number) {
    const auto bright = [&] { return random.uniform(190, 220); };
    save(fmt::format("examples/yellow/{}.png", number), cv::Vec3b(random.uniform(0, 40), bright(), bright()));
    save(fmt::format("examples/cyan/{}.png", number), cv::Vec3b(bright(), bright(), random.uniform(0, 40)));
  }
  save("examples/other/0.png", cv::Vec3b(20, 20, 200));
  save("photos/1.png", cv::Vec3b(20, 205, 205));
  save("photos/2.png", cv::Vec3b(205, 205, 20));
  save("photos/3.png", cv::Vec3b(10, 30, 210));
  const std::vector<std::string> options{"--scene-model", networks + "colours.onnx", "--scene-examples", "examples"};
  REQUIRE(import(options) == "");
  CHECK(rows("SELECT category FROM inferred_scene_frame ORDER BY image") == "yellow\ncyan\nred\n");
  CHECK(rows("SELECT DISTINCT round(sum(p), 6) FROM scene_score GROUP BY frame_id") == "1.0\n");
  const std::string scores = rows("SELECT category, p FROM scene_score");
  REQUIRE(import(options) == "");
  CHECK(rows("SELECT category, p FROM scene_score") == scores);
}

TEST_CASE_FIXTURE(ScenePhotos, "mistakes in naming a classifier are explained") {
  save("photos/a.png", cv::Vec3b(0, 0, 0));
  const auto complaint = [&](const std::string& option, const std::string& value) {
    return import({"--scene-model", networks + "colours.onnx", option, value});
  };
  write("two.txt", "red\ngreen\n");
  CHECK(contains(complaint("--scene-labels", "two.txt"), "lists 2 classes"));
  CHECK(contains(complaint("--scene-prior", "reed"), "no such category"));
  CHECK(contains(complaint("--scene-examples", "photos"), "a folder of images for each new category"));
  CHECK(contains(complaint("--scene-scores", "two.txt"), "either scene_model or scene_scores"));
  CHECK(contains(map({"--scene-model", networks + "colours.onnx"}).err, "needs the camera's frames"));
}

TEST_CASE_FIXTURE(ScenePhotos, "proposals find a plain object, at the image's own scale, and are scored by rank") {
  cv::Mat3b image(600, 960, cv::Vec3b(200, 200, 200));
  cv::ellipse(image, {600, 240}, {120, 80}, 0, 0, 360, {30, 40, 160}, cv::FILLED);
  save("photos/a.png", image);
  save("photos/blank.png", cv::Vec3b(9, 9, 9));
  REQUIRE(import({"--proposals", "5", "--proposal-trials", "2"}) == "");
  CHECK(rows("SELECT count(DISTINCT alpha || beta), max(rank) FROM object_proposal") == "3,5\n");
  rows("CREATE TABLE true_box AS SELECT 'a.png' AS image, 480 AS x1, 160 AS y1, 720 AS x2, 320 AS y2");
  const std::string tuning = ".read '" RSMAP_SOURCE_DIR "/queries/scenes/tune_proposals.sql'";
  rows(tuning);
  CHECK(rows("SELECT min(weighted_iou) > 0.85 FROM proposal_fit") == "1\n");

  rows(
      "DELETE FROM object_proposal; INSERT INTO object_proposal VALUES "
      "(1, 0.5, 0.5, 1, 1, 480, 160, 600, 320), (1, 0.5, 0.5, 21, 1, 480, 160, 720, 320), (1, 0.6, 0.6, 1, 1, 0, 0, 9, "
      "9)");
  CHECK(rows(tuning) == "0.5,0.5,0.8,1.0,1\n0.6,0.6,0.0,0.0,1\n");
}
