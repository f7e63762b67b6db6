#include <array>
#include <optional>

#include "voronoi/cuts.hpp"
#include "voronoi/disjoint_sets.hpp"
#include "voronoi/tiles.hpp"

namespace rsmap::sensors {
namespace {

/// The offsets of the cells of `space`, from the greatest clearance down, by a counting sort.
std::vector<int> by_falling_clearance(const cv::Mat1w& clearance) {
  constexpr int levels = 1 << 13;
  const ushort* values = clearance[0];
  const int cells = static_cast<int>(clearance.total());
  const auto rank = [&](int cell) { return std::max(0, levels - 1 - values[cell]); };
  std::vector<int> starts(levels + 1);
  for (int cell = 0; cell < cells; ++cell) starts[rank(cell) + 1] += values[cell] > 0;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> order(starts.back());
  for (int cell = 0; cell < cells; ++cell) {
    if (values[cell] > 0) order[starts[rank(cell)]++] = cell;
  }
  return order;
}

/// Floods the space from its peaks of clearance. Two shores first meet at a saddle, which is a critical point.
std::vector<cv::Point> saddles(const cv::Mat1w& clearance) {
  const int row = clearance.cols;
  const std::array<int, 8> ring{-row - 1, -row, -row + 1, 1, row + 1, row, row - 1, -1};
  std::vector<int> basin_of(clearance.total(), -1);
  std::vector<int> peaks;
  DisjointSets basins;
  std::vector<cv::Point> found;
  for (const int cell : by_falling_clearance(clearance)) {
    const int level = clearance[0][cell];
    int own = -1;
    for (int i = 0; i < 8; ++i) {
      const bool shore_begins = basin_of[cell + ring[i]] >= 0 && basin_of[cell + ring[(i + 7) % 8]] < 0;
      if (!shore_begins) continue;
      int other = basins.find(basin_of[cell + ring[i]]);
      if (own < 0) {
        own = other;
        continue;
      }
      if (peaks[other] > peaks[own]) std::swap(own, other);
      // Rough walls make ripples of about a cell.
      if (peaks[other] - level < 0.9F * FloorPlan::clearance_steps) {
        basins.absorb(own, other);
      } else {
        found.emplace_back(cell % row, cell / row);
      }
    }
    if (own < 0) own = basin_of[cell + 1];
    if (own < 0) {
      own = basins.add();
      peaks.push_back(level);
    }
    basin_of[cell] = own;
  }
  return found;
}

/// The nearest blocked cell within `reach`; with `away`, only among those well within that half of the plane.
std::optional<cv::Point> nearest_blocked(const cv::Mat1b& space, cv::Point centre, int reach, cv::Point2f away = {}) {
  const cv::Rect box =
      cv::Rect(centre.x - reach, centre.y - reach, 2 * reach + 1, 2 * reach + 1) & cv::Rect({}, space.size());
  std::optional<cv::Point> nearest;
  int least = reach * reach + 1;
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      const cv::Point offset = cv::Point(x, y) - centre;
      if (space(y, x) || offset.dot(offset) >= least) continue;
      if (away.dot(offset) < 0.7F * length(away) * length(offset)) continue;
      least = offset.dot(offset);
      nearest = {x, y};
    }
  }
  return nearest;
}

}  // namespace

std::vector<Cut> critical_cuts(const FloorPlan& plan) {
  const auto in_tile = [&](const Tile& tile) {
    cv::Mat1w clearance;
    cv::copyMakeBorder(plan.clearance(tile.padded), clearance, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED,
                       0);
    std::vector<Cut> cuts;
    for (cv::Point saddle : saddles(clearance)) {
      saddle += tile.padded.tl() - cv::Point(1, 1);
      if (!tile.own.contains(saddle) || 2 * plan.clearance_at(saddle) * cell_m > widest_cut_m) continue;
      const int reach = cvCeil(plan.clearance_at(saddle)) + 2;
      const auto from = nearest_blocked(plan.space, saddle, reach);
      if (!from) continue;
      if (const auto to = nearest_blocked(plan.space, saddle, reach, saddle - *from))
        cuts.push_back({*from, *to, true});
    }
    return cuts;
  };
  std::vector<Cut> all;
  for (const std::vector<Cut>& cuts : map_tiles(plan.space.size(), 800, 80, in_tile)) {
    all.insert(all.end(), cuts.begin(), cuts.end());
  }
  return all;
}

}  // namespace rsmap::sensors
