#include "points/segments/segments.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include "points/origin.hpp"
#include "voronoi/disjoint_sets.hpp"

namespace rsmap::sensors {
namespace {

PointMoments moments_of(const Points3f& points, std::span<const int> members) {
  PointMoments moments;
  for (const int member : members) moments.add(points[member] - points[members[0]]);
  return moments;
}

template <class GroundZ>
UprightBox box_of(const Points3f& points, std::span<const int> members, double yaw, GroundZ ground_z) {
  const cv::Point3f along(std::cos(yaw), std::sin(yaw), 0);
  const auto turned = [&](int member) {
    const cv::Point3f offset = points[member] - points[members[0]];
    return cv::Point3f(along.dot(offset), along.cross(offset).z, points[member].z - ground_z(member));
  };
  PointBounds bounds(turned(members[0]));
  for (const int member : members) bounds.add(turned(member));
  const cv::Point3f size = bounds.high - bounds.low;
  return {static_cast<float>(yaw), size.x, size.y, bounds.low.z, bounds.high.z};
}

/// Of the circle that fits best, seen along the axis. An arc too flat to tell gives a radius near its own width.
float radius_of(const Points3f& points, std::span<const int> members, const CloudSegment& segment) {
  const cv::Point3f across = segment.spread.axis.cross(segment.spread.normal);
  cv::Vec2d squares;
  cv::Vec2d moments;
  for (const int member : members) {
    const cv::Point3f offset = points[member] - segment.centre;
    const cv::Vec2d place(offset.dot(across), offset.dot(segment.spread.normal));
    squares += place.mul(place);
    moments += place * place.dot(place);
  }
  // These are the points' own principal axes, so the least-squares equations for the centre come apart.
  const cv::Vec2d centre(moments[0] / (2 * squares[0] + 1e-12), moments[1] / (2 * squares[1] + 1e-12));
  const double mean_square = (squares[0] + squares[1]) / static_cast<double>(members.size());
  return static_cast<float>(std::sqrt(mean_square + std::min(centre.dot(centre), 8 * mean_square)));
}

void average_voxels(CloudSegment& segment, std::span<const int> members, const VoxelCloud& voxels,
                    const std::vector<ColumnView>& views) {
  // Summed in doubles, what is the same everywhere stays so. Learning would scale up any rounding error.
  const auto count = static_cast<double>(members.size());
  const auto mean = [&](auto value) {
    double sum = 0;
    for (const int voxel : members) sum += value(voxel);
    return static_cast<float>(sum / count);
  };
  for (const auto scale : VoxelCloud::scales) {
    cv::Vec<double, 5> sum;
    for (const int voxel : members) {
      const PointSpread& near = voxels.spread(voxel, scale);
      sum += cv::Vec<double, 5>(near.linear(), near.planar(), near.scattered(), near.normal.z, near.axis.z);
    }
    segment.surroundings[scale] = sum / count;
  }
  for (const auto field : {&ColumnView::top_m, &ColumnView::bottom_m, &ColumnView::fill, &ColumnView::run_m,
                           &ColumnView::ground_seen, &ColumnView::crowding}) {
    segment.column.*field = mean([&](int voxel) { return views[voxel].*field; });
  }
  segment.neighbours = mean([&](int voxel) { return static_cast<double>(voxels.neighbours(voxel).size() - 1); });
}

void find_clusters(SegmentedCloud& cloud, const VoxelCloud& voxels, const Terrain& terrain,
                   const IndexGroups& by_segment) {
  const auto is_ground = [&](int segment) { return cloud.segments[segment].shape == SegmentShape::ground; };
  DisjointSets sets(cloud.segments.size());
  for (const SegmentLink& link : cloud.links) {
    if (link.contact == 0 || is_ground(link.a) || is_ground(link.b)) continue;
    const int a = sets.find(link.a);
    const int b = sets.find(link.b);
    sets.absorb(std::min(a, b), std::max(a, b));
  }
  std::vector<int> cluster_of = by_segment.group_of;
  for (int& segment : cluster_of) segment = sets.find(segment);
  const IndexGroups clusters(std::move(cluster_of), by_segment.size());
  for (int index = 0; index < by_segment.size(); ++index) {
    if (is_ground(index)) continue;
    CloudSegment& segment = cloud.segments[index];
    segment.cluster = sets.find(index);
    const CloudSegment& first = cloud.segments[*segment.cluster];
    segment.cluster_box = first.cluster_box;
    segment.cluster_scattered = first.cluster_scattered;
    if (segment.cluster != index) continue;
    const std::span<const int> members = clusters[index];
    segment.cluster_box = box_of(voxels.centres(), members, moments_of(voxels.centres(), members).yaw(),
                                 [&](int voxel) { return terrain.ground_z[voxel]; });
    for (const int voxel : members) segment.cluster_scattered += voxels.spread(voxel, VoxelCloud::fine).scattered();
    segment.cluster_scattered /= static_cast<float>(members.size());
  }
}

}  // namespace

SegmentedCloud segment_cloud(const Points3f& points, float voxel_m) {
  const VoxelCloud voxels(points, voxel_m);
  const Terrain terrain(voxels);
  VoxelPartition partition;
  std::vector<ColumnView> views;
  tbb::parallel_invoke([&] { partition = partition_voxels(voxels, terrain); },
                       [&] { views = view_columns(voxels, terrain); });
  const int count = partition.segments.size();
  std::vector<int> segment_of(points.size());
  for (size_t point = 0; point < points.size(); ++point) {
    segment_of[point] = partition.segments.group_of[voxels.voxel_of(point)];
  }
  SegmentedCloud cloud{{std::move(segment_of), count}, std::vector<CloudSegment>(count)};
  const auto ground_z = [&](int point) { return terrain.ground_z[voxels.voxel_of(point)]; };
  tbb::parallel_for(0, count, [&](int index) {
    const std::span<const int> members = cloud.points[index];
    const PointMoments moments = moments_of(points, members);
    CloudSegment& segment = cloud.segments[index];
    segment.shape = partition.shapes[index];
    segment.whole_m = partition.whole_m[index];
    segment.voxels = static_cast<int>(partition.segments[index].size());
    segment.centre = points[members[0]] + cv::Point3f(moments.mean());
    segment.spread = moments.spread();
    segment.box = box_of(points, members, moments.yaw(), ground_z);
    double heights_m = 0;
    for (const int point : members) heights_m += points[point].z - ground_z(point);
    segment.height_m = static_cast<float>(heights_m / moments.count);
    if (segment.shape == SegmentShape::cylinder) segment.radius_m = radius_of(points, members, segment);
    average_voxels(segment, partition.segments[index], voxels, views);
  });
  cloud.links = link_segments(voxels, partition.segments, cloud.segments);
  find_clusters(cloud, voxels, terrain, partition.segments);
  return cloud;
}

}  // namespace rsmap::sensors
