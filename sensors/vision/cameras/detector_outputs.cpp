#include "vision/cameras/detector_outputs.hpp"

#include <fmt/format.h>

#include <optional>
#include <rsmap/error.hpp>

namespace rsmap::sensors {
namespace {

using Boxes = std::vector<ScoredBox>;

/// An output as a table whose rows are its last axis; empty if it has more than two axes longer than 1.
cv::Mat1f table_of(const cv::Mat& output) {
  for (int axis = 0; axis + 2 < output.dims; ++axis) {
    if (output.size[axis] != 1) return {};
  }
  if (output.empty()) return {};
  cv::Mat floats;
  output.convertTo(floats, CV_32F);
  return floats.reshape(1, {output.size[output.dims - 2], output.size[output.dims - 1]});
}

double largest(const cv::Mat1f& table) { return cv::norm(table, cv::NORM_INF); }
bool are_probabilities(const cv::Mat1f& table) { return cv::checkRange(table, true, nullptr, -0.001, 1.001); }
bool are_whole(const cv::Mat1f& table) {
  return std::all_of(table.begin(), table.end(), [](float value) { return value == std::round(value); });
}

/// Four columns, in pixels or in shares of the input.
class BoxColumns {
 public:
  enum class Form { corners, centre_and_size };

  BoxColumns(const cv::Mat1f& columns, Form form, cv::Size input, bool are_shares)
      : columns_(columns), form_(form), unit_(are_shares ? input : cv::Size(1, 1)) {}
  BoxColumns(const cv::Mat1f& columns, Form form, cv::Size input)
      : BoxColumns(columns, form, input, largest(columns) < 4) {}

  [[nodiscard]] cv::Rect2d at(int row) const {
    const cv::Point2d first(columns_(row, 0) * unit_.width, columns_(row, 1) * unit_.height);
    const cv::Point2d second(columns_(row, 2) * unit_.width, columns_(row, 3) * unit_.height);
    return form_ == Form::corners ? cv::Rect2d(first, second) : cv::Rect2d(first - second / 2, first + second / 2);
  }

 private:
  cv::Mat1f columns_;
  Form form_;
  cv::Size2d unit_;
};

using Form = BoxColumns::Form;

/// `scores` has a column for each class, and `objectness` is one column or empty.
Boxes best_classes(const BoxColumns& boxes, const cv::Mat1f& scores, const cv::Mat1f& objectness, float threshold) {
  Boxes found;
  for (int row = 0; row < scores.rows; ++row) {
    const float* best = std::max_element(scores[row], scores[row] + scores.cols);
    const float score = *best * (objectness.empty() ? 1 : objectness(row, 0));
    if (score >= threshold) found.push_back({static_cast<int>(best - scores[row]), score, boxes.at(row)});
  }
  return found;
}

Boxes given_classes(const BoxColumns& boxes, const cv::Mat1f& scores, const cv::Mat1f& classes, float threshold) {
  Boxes found;
  for (int row = 0; row < static_cast<int>(scores.total()); ++row) {
    if (scores(row) >= threshold) found.push_back({cvRound(classes(row)), scores(row), boxes.at(row)});
  }
  return found;
}

std::optional<Boxes> from_one_table(cv::Mat1f table, int axes, const OutputHints& hints, float threshold) {
  const auto boxes = [&](int first, Form form) {
    return BoxColumns(table.colRange(first, first + 4), form, hints.input);
  };
  if (table.cols == 7 && axes == 4) {  // SSD's DetectionOutput: image, class, score, corners.
    return given_classes(boxes(3, Form::corners), table.col(2), table.col(1), threshold);
  }
  if (table.cols == 6 && are_whole(table.col(5)) && are_probabilities(table.col(4)) && table.rows <= 1000) {
    return given_classes(boxes(0, Form::corners), table.col(4), table.col(5), threshold);
  }
  // YOLOv8 and later put the boxes along the last axis, and have no objectness.
  const bool is_turned =
      hints.classes ? table.rows == hints.classes + 4 && table.cols != table.rows : table.rows < table.cols;
  if (is_turned) table = table.t();
  const int first_class = is_turned || table.cols == hints.classes + 4 ? 4 : 5;
  if (table.cols <= first_class || (hints.classes && table.cols != first_class + hints.classes)) return {};
  // Negative sizes are offsets from a grid that the file does not describe.
  if (!are_probabilities(table.colRange(4, table.cols)) || cv::countNonZero(table.colRange(2, 4) < 0) > 0) return {};
  return best_classes(boxes(0, Form::centre_and_size), table.colRange(first_class, table.cols),
                      first_class == 5 ? table.col(4) : cv::Mat1f(), threshold);
}

/// DETR's logits, whose last class is "nothing".
cv::Mat1f softmax_without_last(const cv::Mat1f& logits) {
  cv::Mat1f shares(logits.size());
  for (int row = 0; row < logits.rows; ++row) {
    cv::exp(logits.row(row) - *std::max_element(logits[row], logits[row] + logits.cols), shares.row(row));
    shares.row(row) /= cv::sum(shares.row(row))[0];
  }
  return shares.colRange(0, logits.cols - 1);
}

std::optional<Boxes> from_separate_tables(std::vector<cv::Mat1f> tables, const OutputHints& hints, float threshold) {
  const auto found = std::ranges::find(tables, 4, &cv::Mat1f::cols);
  if (found == tables.end()) return {};
  const cv::Mat1f boxes = *found;
  tables.erase(found);
  const BoxColumns corners(boxes, Form::corners, hints.input);
  if (tables.size() == 1 && tables[0].rows == boxes.rows) {
    if (are_probabilities(tables[0])) return best_classes(corners, tables[0], {}, threshold);
    if (!are_probabilities(boxes) || tables[0].cols < 2) return {};
    return best_classes({boxes, Form::centre_and_size, hints.input}, softmax_without_last(tables[0]), {}, threshold);
  }
  const auto is_one_each = [&](const cv::Mat1f& table) { return table.total() == static_cast<size_t>(boxes.rows); };
  if (tables.size() != 2 || !std::ranges::all_of(tables, is_one_each)) return {};
  if (!are_whole(tables[1])) std::swap(tables[0], tables[1]);
  if (!are_whole(tables[1]) || !are_probabilities(tables[0])) return {};
  return given_classes(corners, tables[0], tables[1], threshold);
}

/// OpenCV has decoded each of Darknet's heads, and multiplied the objectness in.
std::optional<Boxes> from_darknet(const std::vector<cv::Mat1f>& heads, const OutputHints& hints, float threshold) {
  Boxes found;
  for (const cv::Mat1f& head : heads) {
    if (head.cols < 6 || (hints.classes && head.cols != hints.classes + 5)) return {};
    const BoxColumns boxes(head.colRange(0, 4), Form::centre_and_size, hints.input, true);
    std::ranges::copy(best_classes(boxes, head.colRange(5, head.cols), {}, threshold), std::back_inserter(found));
  }
  return found;
}

}  // namespace

Boxes boxes_in(const std::vector<cv::Mat>& outputs, const OutputHints& hints, float threshold) {
  std::vector<cv::Mat1f> tables;
  std::vector<std::string> shapes;
  for (const cv::Mat& output : outputs) {
    // Some exports of YOLOv5 put out their raw heads too.
    if (const cv::Mat1f table = table_of(output); !table.empty()) tables.push_back(table);
    shapes.push_back(fmt::format("[{}]", fmt::join(output.size.p, output.size.p + output.dims, ", ")));
  }
  if (std::ranges::all_of(outputs, &cv::Mat::empty)) return {};
  std::optional<Boxes> found;
  if (tables.size() > 1 && !hints.is_darknet) found = from_separate_tables(tables, hints, threshold);
  if (tables.size() == 1 && !hints.is_darknet) found = from_one_table(tables[0], outputs[0].dims, hints, threshold);
  if (!tables.empty() && hints.is_darknet) found = from_darknet(tables, hints, threshold);
  if (found) return *found;
  throw Error(
      fmt::format("its outputs {} are not those of a detector{}; known are Darknet's, YOLO's with decoded boxes, "
                  "SSD's, DETR's, and "
                  "boxes beside scores. Run it elsewhere, and give the table as detections",
                  fmt::join(shapes, ", "), hints.classes ? fmt::format(" of {} classes", hints.classes) : ""));
}

}  // namespace rsmap::sensors
