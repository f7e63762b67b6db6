#pragma once

#include "points/cloud.hpp"
#include "points/segments/columns.hpp"
#include "points/segments/partition.hpp"

// schema/clouds.sql explains the names. Positions are measured from the cloud's origin.
namespace rsmap::sensors {

/// A box that stands upright.
struct UprightBox {
  float yaw = 0;
  float length_m = 0;
  float width_m = 0;
  float bottom_m = 0;
  float top_m = 0;
};

struct CloudSegment {
  SegmentShape shape;
  int voxels;
  cv::Point3f centre;
  float height_m;
  UprightBox box;
  PointSpread spread;
  std::optional<float> radius_m;
  float whole_m;
  float neighbours;
  /// Linear, planar, scattered, level and upright, at each scale.
  std::array<cv::Vec<float, 5>, VoxelCloud::scales.size()> surroundings;
  ColumnView column;
  /// Its first segment; none for ground.
  std::optional<int> cluster;
  UprightBox cluster_box;
  float cluster_scattered;
};

struct SegmentLink {
  int a;
  int b;
  float gap_m;
  float contact;
  float steepness;
  float parallel;
  float offset_m;
  float unlike;
};

struct SegmentedCloud {
  /// By segment.
  IndexGroups points;
  std::vector<CloudSegment> segments;
  /// In order of `a` and `b`.
  std::vector<SegmentLink> links;
};

/// There must be a point, and no more than 2^20 voxels from end to end.
SegmentedCloud segment_cloud(const Points3f& points, float voxel_m);

std::vector<SegmentLink> link_segments(const VoxelCloud& voxels, const IndexGroups& groups,
                                       const std::vector<CloudSegment>& segments);

}  // namespace rsmap::sensors
