#include "corrections/floor.hpp"

#include <algorithm>
#include <cstring>
#include <opencv2/imgproc.hpp>

namespace rsmap::sensors {
namespace {

using PixelRing = std::vector<cv::Point2f>;

std::vector<PixelRing> rings_of(Database& database, const std::string& geojson, const OccupancyGrid& grid) {
  std::vector<PixelRing> rings;
  if (geojson.empty()) return rings;
  Statement corners = database.prepare(
      "SELECT corner.key, corner.value ->> 0, corner.value ->> 1 "
      "FROM json_each(?, '$.coordinates') polygon, json_each(polygon.value) ring, json_each(ring.value) corner");
  for (corners.with(geojson); corners.step();) {
    if (corners.integer(0) == 0) rings.emplace_back();
    rings.back().emplace_back(grid.to_pixel({corners.real(1), corners.real(2)}));
  }
  return rings;
}

/// Flips the first cell to the right of the edge, in each row that it crosses.
void mark_crossings(cv::Point2f from, cv::Point2f to, cv::Mat1b& mask) {
  if (from.y > to.y) std::swap(from, to);
  for (int row = std::max(cvCeil(from.y), 0); row < std::min(cvCeil(to.y), mask.rows); ++row) {
    const int column = cvCeil(from.x + (to.x - from.x) * (static_cast<float>(row) - from.y) / (to.y - from.y));
    if (column < mask.cols) mask(row, std::max(column, 0)) ^= 255U;
  }
}

}  // namespace

RegionCells::RegionCells(std::int64_t id, std::vector<CellRun> runs) : id(id), runs(std::move(runs)) {
  for (const CellRun& run : this->runs) {
    box |= cv::Rect(run.column, run.row, run.count, 1);
    count += run.count;
  }
}

std::vector<RegionCells> read_region_cells(Database& database, std::int64_t map_id) {
  std::vector<RegionCells> regions;
  for (const auto& [id, bytes] :
       database.query<std::int64_t, Blob>("SELECT id, runs FROM region WHERE map_id = ? ORDER BY id", map_id)) {
    std::vector<CellRun> runs(bytes.size() / sizeof(CellRun));
    if (!runs.empty()) std::memcpy(runs.data(), bytes.data(), runs.size() * sizeof(CellRun));
    regions.emplace_back(id, std::move(runs));
  }
  return regions;
}

// cv::fillPoly() would also paint the outline itself, and so give a place slivers of its neighbours.
PlaceFloor::PlaceFloor(Database& database, const std::string& geojson, const OccupancyGrid& grid) {
  const std::vector<PixelRing> rings = rings_of(database, geojson, grid);
  for (const PixelRing& ring : rings) {
    window |= cv::boundingRect(ring);
    cells += cv::contourArea(ring, true);
  }
  cells = std::abs(cells);
  window &= cv::Rect({}, grid.cells.size());
  mask = cv::Mat1b::zeros(window.size());
  if (window.empty()) return;
  const cv::Point2f corner = window.tl();
  for (const PixelRing& ring : rings) {
    for (size_t i = 1; i < ring.size(); ++i) mark_crossings(ring[i - 1] - corner, ring[i] - corner, mask);
  }
  for (int row = 0; row < mask.rows; ++row) {
    for (int column = 1; column < mask.cols; ++column) mask(row, column) ^= mask(row, column - 1);
  }
}

int PlaceFloor::overlap(const RegionCells& region) const {
  if ((region.box & window).empty()) return 0;
  int shared = 0;
  for (const CellRun& run : region.runs) {
    const cv::Rect part = (cv::Rect(run.column, run.row, run.count, 1) & window) - window.tl();
    if (part.empty()) continue;
    const uchar* first = &mask(part.tl());
    shared += part.width - static_cast<int>(std::count(first, first + part.width, 0));
  }
  return shared;
}

}  // namespace rsmap::sensors
