#include "voronoi/clearance.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace rsmap::sensors {
namespace {

constexpr int greatest = 255;

/// Turns distances along columns into distances in the plane, for a run of set cells with an unset one at each end.
/// Each cell raises a parabola, and the distance is their lower envelope (Felzenszwalb and Huttenlocher, 2012).
void finish_run(ushort* run, int size, int steps, std::vector<int>& apexes, std::vector<int>& heights) {
  const auto lifted = [&](size_t i) { return std::int64_t{apexes[i]} * apexes[i] + heights[i]; };
  apexes.clear();
  heights.clear();
  for (int x = 0; x < size; ++x) {
    apexes.push_back(x);
    heights.push_back(run[x] * run[x]);
    for (size_t last = apexes.size() - 1; last >= 2; --last) {
      if ((lifted(last) - lifted(last - 1)) * (apexes[last - 1] - apexes[last - 2]) >
          (lifted(last - 1) - lifted(last - 2)) * (apexes[last] - apexes[last - 1])) {
        break;
      }
      apexes.erase(apexes.end() - 2);
      heights.erase(heights.end() - 2);
    }
  }
  size_t lowest = 0;
  for (int x = 1; x + 1 < size; ++x) {
    const auto squared = [&](size_t i) { return std::int64_t{x - apexes[i]} * (x - apexes[i]) + heights[i]; };
    while (lowest + 1 < apexes.size() && squared(lowest + 1) <= squared(lowest)) ++lowest;
    run[x] =
        cvRound(steps * std::sqrt(static_cast<float>(std::min<std::int64_t>(squared(lowest), greatest * greatest))));
  }
}

}  // namespace

cv::Mat1w clearance_of(const cv::Mat1b& mask, int steps) {
  cv::Mat1w distance(mask.size());
  distance.row(0) = 0;
  for (int y = 1; y < mask.rows; ++y) {
    std::transform(mask[y], mask[y] + mask.cols, distance[y - 1], distance[y],
                   [](uchar is_set, int above) { return is_set ? std::min(above + 1, greatest) : 0; });
  }
  for (int y = mask.rows - 2; y >= 0; --y) {
    std::transform(distance[y], distance[y] + mask.cols, distance[y + 1], distance[y],
                   [](int own, int below) { return std::min(own, below + 1); });
  }
  tbb::parallel_for(tbb::blocked_range(0, mask.rows), [&](const tbb::blocked_range<int>& rows) {
    std::vector<int> apexes;
    std::vector<int> heights;
    for (int y = rows.begin(); y < rows.end(); ++y) {
      ushort* row = distance[y];
      for (int before = 0, after = 1; after < mask.cols; ++after) {
        if (row[after] != 0) continue;
        if (after > before + 1) finish_run(row + before, after - before + 1, steps, apexes, heights);
        before = after;
      }
    }
  });
  return distance;
}

}  // namespace rsmap::sensors
