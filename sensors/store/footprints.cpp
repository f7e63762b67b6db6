#include "store/footprints.hpp"

#include <cstring>
#include <opencv2/imgproc.hpp>
#include <rsmap/error.hpp>

namespace rsmap::sensors {
namespace {

struct Run {
  std::int32_t row;
  std::int32_t column;
  std::int32_t count;
};

}  // namespace

std::vector<Blob> footprints_of(cv::Mat1i labels, size_t count, const OccupancyGrid& grid, const FloorPlan& plan) {
  labels = labels(plan.inside());
  if (labels.size() != plan.window.size())
    cv::resize(labels, labels, plan.window.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  // Gives back the corners and edges that resampling and the removal of cracks took.
  grow_labels(labels, grid.cells(plan.window) == free_cell, cvCeil(0.15 / grid.resolution_m));
  std::vector<Blob> footprints(count);
  for (int y = 0; y < labels.rows; ++y) {
    for (int first = 0, end = 0; first < labels.cols; first = end) {
      const int label = labels(y, first);
      while (end < labels.cols && labels(y, end) == label) ++end;
      if (label == 0) continue;
      const Run run{plan.window.y + y, plan.window.x + first, end - first};
      const auto* bytes = reinterpret_cast<const unsigned char*>(&run);
      footprints[label].insert(footprints[label].end(), bytes, bytes + sizeof run);
    }
  }
  return footprints;
}

void paint_footprint(const Blob& runs, int label, cv::Mat1i& image) {
  for (size_t offset = 0; offset + sizeof(Run) <= runs.size(); offset += sizeof(Run)) {
    Run run{};
    std::memcpy(&run, &runs[offset], sizeof run);
    if (run.row < 0 || run.row >= image.rows || run.column < 0 || run.count < 0 ||
        run.count > image.cols - run.column) {
      throw Error("a region's runs lie outside its map's grid");
    }
    std::fill_n(image[run.row] + run.column, run.count, label);
  }
}

}  // namespace rsmap::sensors
