#include "points/segments/neighbourhoods.hpp"

#include <tbb/parallel_for.h>

#include <opencv2/core/hal/intrin.hpp>

namespace rsmap::sensors {
namespace {

using Lanes = cv::v_float32x4;
constexpr int lanes = Lanes::nlanes;

/// The points round one cell, laid out for vector instructions. All of the cell's own points search the same ones.
class Candidates {
 public:
  void gather(const Points3f& points, const PointGrid& grid, const cv::Point3f& position) {
    const auto runs = grid.runs_near(position);
    size_t room = lanes;
    for (const PointGrid::Run& run : runs) room += run.end - run.begin;
    if (room > ids_.size()) {
      for (std::vector<float>* list : {&x_, &y_, &z_}) list->resize(room);
      for (std::vector<int>* list : {&ids_, &found_}) list->resize(room);
    }
    count_ = 0;
    for (const PointGrid::Run& run : runs) {
      for (int at = run.begin; at < run.end; ++at) add(points[grid.cells().members[at]], grid.cells().members[at]);
    }
    constexpr float far_away_m = 1e15F;
    while (count_ % lanes != 0) add({far_away_m, 0, 0}, 0);
  }

  /// Appends the points that it finds to `members`, if that is given.
  PointMoments moments_within(const cv::Point3f& centre, float radius_m, std::vector<int>* members) {
    const Lanes limit = cv::v_setall_f32(radius_m * radius_m);
    Lanes count = cv::v_setzero_f32();
    Lanes sx = count, sy = count, sz = count, xx = count, xy = count, xz = count, yy = count, yz = count, zz = count;
    int* found = found_.data();
    for (int at = 0; at < count_; at += lanes) {
      Lanes x = cv::v_load(&x_[at]) - cv::v_setall_f32(centre.x);
      Lanes y = cv::v_load(&y_[at]) - cv::v_setall_f32(centre.y);
      Lanes z = cv::v_load(&z_[at]) - cv::v_setall_f32(centre.z);
      const Lanes within = x * x + y * y + z * z <= limit;
      x &= within, y &= within, z &= within;
      count += within & cv::v_setall_f32(1);
      sx += x, sy += y, sz += z;
      xx += x * x, xy += x * y, xz += x * z, yy += y * y, yz += y * z, zz += z * z;
      if (!members) continue;
      const int mask = cv::v_signmask(within);
#pragma GCC unroll 4
      for (int lane = 0; lane < lanes; ++lane) {
        *found = ids_[at + lane];
        found += mask >> lane & 1;
      }
    }
    if (members) members->insert(members->end(), found_.data(), found);
    const auto sum = [](const Lanes& parts) -> double { return cv::v_reduce_sum(parts); };
    return {sum(count), {sum(sx), sum(sy), sum(sz)}, {sum(xx), sum(xy), sum(xz), sum(yy), sum(yz), sum(zz)}};
  }

 private:
  void add(const cv::Point3f& point, int id) {
    x_[count_] = point.x;
    y_[count_] = point.y;
    z_[count_] = point.z;
    ids_[count_++] = id;
  }

  std::vector<float> x_, y_, z_;
  std::vector<int> ids_, found_;
  int count_ = 0;
};

}  // namespace

Neighbourhoods::Neighbourhoods(const Points3f& points, float radius_m, Keep keep)
    : spreads_(points.size()), members_(keep == Keep::members_too ? points.size() : 0) {
  constexpr int cells_per_task = 128;
  const PointGrid grid(points, radius_m);
  const IndexGroups& cells = grid.cells();
  lists_.resize((cells.size() + cells_per_task - 1) / cells_per_task);
  tbb::parallel_for(0, static_cast<int>(lists_.size()), [&](int task) {
    std::vector<int>* list = members_.empty() ? nullptr : &lists_[task];
    std::vector<std::pair<int, size_t>> counts;
    Candidates candidates;
    for (int cell = task * cells_per_task; cell < std::min(cells.size(), (task + 1) * cells_per_task); ++cell) {
      candidates.gather(points, grid, points[cells[cell][0]]);
      for (const int point : cells[cell]) {
        const PointMoments moments = candidates.moments_within(points[point], radius_m, list);
        spreads_[point] = moments.spread();
        if (list) counts.emplace_back(point, moments.count);
      }
    }
    const int* next = lists_[task].data();
    for (const auto& [point, count] : counts) {
      members_[point] = {next, count};
      next += count;
    }
  });
}

}  // namespace rsmap::sensors
