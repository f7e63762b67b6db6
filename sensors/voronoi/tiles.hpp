#pragma once

#include <tbb/parallel_for.h>

#include <opencv2/core.hpp>
#include <vector>

namespace rsmap::sensors {

/// A piece of an image, and the larger piece that is needed to work on it.
struct Tile {
  cv::Rect own;
  cv::Rect padded;
};

/// Calls `work(tile)` on all threads, and returns the results in the tiles' order. Tiles keep the work in the cache,
/// and its memory small.
template <class Work>
auto map_tiles(cv::Size size, int side, int padding, const Work& work) {
  const cv::Size count((size.width + side - 1) / side, (size.height + side - 1) / side);
  std::vector<decltype(work(Tile{}))> results(count.area());
  tbb::parallel_for(0, count.area(), [&](int index) {
    const auto corner = [&](int step) {
      return cv::Point(size.width * (index % count.width + step) / count.width,
                       size.height * (index / count.width + step) / count.height);
    };
    const cv::Point pad(padding, padding);
    results[index] =
        work(Tile{{corner(0), corner(1)}, cv::Rect(corner(0) - pad, corner(1) + pad) & cv::Rect({}, size)});
  });
  return results;
}

}  // namespace rsmap::sensors
