#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace rsmap::sensors {

/// The connected components of a mask, numbered from 0 in the order of their first cells. They are kept as runs,
/// since an image of labels would be the largest thing in memory.
class Blobs {
 public:
  struct Blob {
    cv::Rect box;
    float area = 0;
    cv::Point2d centre;

    /// The diagonal of its box.
    [[nodiscard]] float extent() const { return std::hypot(box.width, box.height); }
  };

  /// Of the cells that are set, or of those that are not. Cells that share only a corner touch if `diagonal`.
  Blobs(const cv::Mat1b& mask, bool set, bool diagonal);

  /// Writes `value_of(blob)` into each blob's cells, unless it is 0. It is called once for each blob, in order.
  template <class T, class Function>
  void paint(cv::Mat_<T>& image, const Function& value_of) const {
    std::vector<T> values;
    values.reserve(blobs_.size());
    for (const Blob& blob : blobs_) values.push_back(static_cast<T>(value_of(blob)));
    for (const Run& run : runs_) {
      if (values[run.blob] != 0) std::fill(image[run.row] + run.first, image[run.row] + run.end, values[run.blob]);
    }
  }

 private:
  struct Run {
    int row;
    int first;
    int end;
    int blob;
  };

  std::vector<Run> runs_;
  std::vector<Blob> blobs_;
};

}  // namespace rsmap::sensors
