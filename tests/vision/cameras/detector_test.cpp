#include <doctest/doctest.h>

#include <opencv2/imgcodecs.hpp>

#include "mapping/office_files.hpp"
#include "vision/cameras/detector_outputs.hpp"

using namespace rsmap::sensors;
using namespace rsmap::test;

namespace {

/// A tensor whose first rows are these, and whose others are 0.
cv::Mat tensor(const std::vector<int>& shape, const std::vector<float>& start) {
  cv::Mat all(shape, CV_32F, cv::Scalar(0));
  std::ranges::copy(start, all.ptr<float>());
  return all;
}

cv::Mat turned(const cv::Mat& tensor) {
  const cv::Mat rows = tensor.reshape(1, {tensor.size[1], tensor.size[2]}).t();
  return rows.reshape(1, {1, rows.rows, rows.cols});
}

}  // namespace

TEST_CASE("every known layout gives the same box") {
  const float logit = std::log(0.6F / 0.4F * 3);
  const std::vector<std::pair<std::string, std::vector<cv::Mat>>> layouts = {
      {"YOLOv5", {tensor({1, 50, 8}, {40, 30, 40, 20, 0.8F, 0, 0.1F, 0.75F}), tensor({1, 3, 4, 4, 8}, {})}},
      {"YOLOv8", {turned(tensor({1, 50, 7}, {40, 30, 40, 20, 0, 0.1F, 0.6F}))}},
      {"YOLOv10", {tensor({1, 50, 6}, {20, 20, 60, 40, 0.6F, 2})}},
      {"SSD", {tensor({1, 1, 50, 7}, {0, 2, 0.6F, 0.1F, 0.2F, 0.3F, 0.4F})}},
      {"boxes and scores", {tensor({1, 50, 3}, {0, 0, 0.6F}), tensor({1, 50, 4}, {0.1F, 0.2F, 0.3F, 0.4F})}},
      {"boxes, labels and scores", {tensor({50, 4}, {20, 20, 60, 40}), tensor({50, 1}, {2}), tensor({50, 1}, {0.6F})}},
      {"DETR", {tensor({1, 50, 4}, {0.2F, 0.3F, 0.2F, 0.2F}), tensor({1, 50, 4}, {0, 0, logit, 0})}}};
  for (const auto& layout : layouts) {
    for (const int classes : {0, 3}) {
      INFO(layout.first, " with ", classes, " names");
      const std::vector<ScoredBox> found = boxes_in(layout.second, {{200, 100}, classes}, 0.3F);
      REQUIRE(found.size() == 1);
      CHECK(found[0].class_number == 2);
      CHECK(found[0].score == doctest::Approx(0.6));
      CHECK(cv::norm(found[0].box.tl() - cv::Point2d(20, 20)) + cv::norm(found[0].box.br() - cv::Point2d(60, 40)) <
            0.01);
    }
  }
}

TEST_CASE("what is no detector, or has other classes than its names, is refused") {
  const auto refuses = [](const cv::Mat& output, int classes, const char* message) {
    CHECK_THROWS_WITH(boxes_in({output}, {{200, 100}, classes}, 0.3F), doctest::Contains(message));
  };
  refuses(tensor({1, 1000}, {0.9F}), 0, "[1, 1000] are not those of a detector");
  refuses(tensor({1, 21, 64, 64}, {}), 0, "[1, 21, 64, 64]");
  refuses(tensor({1, 50, 8}, {0.3F, 0.1F, -0.4F, 1, 0.9F, 0.9F}), 0, "decoded boxes");
  refuses(tensor({1, 50, 8}, {}), 80, "of 80 classes");
}

TEST_CASE_FIXTURE(OfficeFiles, "ONNX and Darknet networks find a red square where it is") {
  // Both report each cell of a 4 x 4 grid that is red: see make_networks.py.
  const std::string networks = RSMAP_SOURCE_DIR "/tests/vision/cameras/files/";
  const auto detect = [&](const std::string& network, cv::Size size, const cv::Rect& square) {
    cv::Mat3b image(size, cv::Vec3b(255, 0, 0));
    image(square) = cv::Vec3b(0, 0, 255);
    cv::imwrite(path("photo.png"), image);
    const Outcome outcome = rsmap({"map", "photo.png", "-o", "map.db", "--name", "a", "--detector", networks + network,
                                   "--detector-threshold", "0.8"});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return rows("SELECT label, round(x1), round(y1), round(x2), round(y2) FROM camera_detection");
  };
  CHECK(detect("red.onnx", {128, 96}, {64, 16, 32, 32}) == "red square,64.0,16.0,96.0,48.0\n");
  CHECK(detect("red.cfg", {128, 96}, {32, 48, 32, 24}) == "square,32.0,48.0,64.0,72.0\n");
  // In the whole of this image the square is too small to fill a cell.
  CHECK(detect("red.cfg", {512, 128}, {288, 64, 32, 32}) == "square,288.0,64.0,320.0,96.0\n");

  const auto error_of = [&](const std::string& network) {
    return rsmap({"map", "photo.png", "-o", "map.db", "--detector", network}).err;
  };
  CHECK(contains(error_of(write("broken.onnx", "not a network")), "cannot load"));
  std::filesystem::copy(networks + "red.cfg", path("cut.cfg"));
  std::filesystem::copy(networks + "red.weights", path("cut.weights"));
  std::filesystem::resize_file(path("cut.weights"), 60);
  CHECK(contains(error_of("cut.cfg"), "truncated"));
}
