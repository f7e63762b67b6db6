#include "voronoi/blobs.hpp"

#include <algorithm>
#include <cstring>

#include "voronoi/disjoint_sets.hpp"

namespace rsmap::sensors {
namespace {

/// The first cell from `cell` on that has the value. A mask holds only 0 and 255.
const uchar* next_with(uchar value, const uchar* cell, const uchar* end) {
  const void* found = std::memchr(cell, value, end - cell);
  return found ? static_cast<const uchar*>(found) : end;
}

}  // namespace

Blobs::Blobs(const cv::Mat1b& mask, bool set, bool diagonal) {
  const uchar inside = set ? 255 : 0;
  const int reach = diagonal ? 1 : 0;
  DisjointSets sets;
  size_t above = 0;
  for (int row = 0; row < mask.rows; ++row) {
    const size_t row_start = runs_.size();
    const uchar* end = mask[row] + mask.cols;
    for (const uchar* cell = mask[row]; (cell = next_with(inside, cell, end)) != end;) {
      const int first = static_cast<int>(cell - mask[row]);
      cell = next_with(255 - inside, cell, end);
      const Run run = runs_.emplace_back(Run{row, first, static_cast<int>(cell - mask[row]), sets.add()});
      while (above < row_start && runs_[above].end + reach <= run.first) ++above;
      for (size_t other = above; other < row_start && runs_[other].first < run.end + reach; ++other) {
        const int a = sets.find(run.blob);
        const int b = sets.find(runs_[other].blob);
        sets.absorb(std::min(a, b), std::max(a, b));
      }
    }
    above = row_start;
  }
  for (size_t index = 0; index < runs_.size(); ++index) {
    Run& run = runs_[index];
    const size_t root = sets.find(static_cast<int>(index));
    if (root == index) blobs_.emplace_back();
    run.blob = root == index ? static_cast<int>(blobs_.size()) - 1 : runs_[root].blob;
    Blob& blob = blobs_[run.blob];
    const int count = run.end - run.first;
    blob.box |= cv::Rect(run.first, run.row, count, 1);
    blob.area += count;
    blob.centre += cv::Point2d((run.first + run.end - 1) / 2.0, run.row) * count;
  }
  for (Blob& blob : blobs_) blob.centre /= blob.area;
}

}  // namespace rsmap::sensors
