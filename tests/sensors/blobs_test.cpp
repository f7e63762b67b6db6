#include "voronoi/blobs.hpp"

#include <doctest/doctest.h>

#include <opencv2/imgproc.hpp>

using rsmap::sensors::Blobs;

TEST_CASE("blobs are OpenCV's connected components") {
  cv::RNG random(3);
  for (int trial = 0; trial < 40; ++trial) {
    cv::Mat1b noise(random.uniform(1, 30), random.uniform(1, 30));
    random.fill(noise, cv::RNG::UNIFORM, 0, 256);
    const cv::Mat1b mask = noise > random.uniform(60, 200);
    const bool set = trial % 2 == 0;
    const bool diagonal = trial % 4 < 2;
    cv::Mat1i expected;
    const int count = cv::connectedComponents(set ? mask : cv::Mat1b(~mask), expected, diagonal ? 8 : 4);

    cv::Mat1i found(mask.size(), 0);
    std::vector<Blobs::Blob> blobs;
    Blobs(mask, set, diagonal).paint(found, [&](const Blobs::Blob& blob) {
      blobs.push_back(blob);
      return blobs.size();
    });
    REQUIRE(std::ssize(blobs) == count - 1);
    for (int label = 1; label < count; ++label) {
      const cv::Mat1b own = found == label;
      double theirs = 0;
      cv::minMaxLoc(expected, &theirs, nullptr, nullptr, nullptr, own);
      CHECK(cv::countNonZero(own != (expected == theirs)) == 0);
      std::vector<cv::Point> cells;
      cv::findNonZero(own, cells);
      CHECK(blobs[label - 1].box == cv::boundingRect(cells));
      CHECK(blobs[label - 1].area == cv::countNonZero(own));
    }
  }
}
