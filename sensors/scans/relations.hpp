#pragma once

#include <array>
#include <string_view>

#include "scans/shapes.hpp"

// How shapes lie to the lines around them. schema/scans.sql explains what is measured.
namespace rsmap::sensors {

struct LineLink {
  /// An index into the lines.
  size_t line;
  std::string_view relation;
  double gap_m;
  double offset_m;
  double turn = 0;
};

struct LineContext {
  /// The lines that carry on from the right and the left end.
  std::array<std::optional<LineLink>, 2> next;
  std::vector<LineLink> links;
  double level_m = 0;
  double before_m = 0;
  double far_before_m = 0;
  double behind_m = 0;
  double far_behind_m = 0;
  double squareness = 0;
};

class LineIndex {
 public:
  explicit LineIndex(const std::vector<LineShape>& lines);

  [[nodiscard]] LineContext context_of(size_t line) const;
  /// The nearest line, if there is one within a metre.
  [[nodiscard]] std::optional<LineLink> nearest_to(cv::Point2d point) const;

 private:
  /// In order, and perhaps with some that are farther off.
  [[nodiscard]] std::vector<size_t> lines_near(const Surface& surface) const;

  const std::vector<LineShape>& lines_;
  CellMap<std::vector<size_t>> cells_;
};

}  // namespace rsmap::sensors
