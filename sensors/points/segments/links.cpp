#include <tbb/parallel_for.h>

#include <algorithm>

#include "points/segments/segments.hpp"

namespace rsmap::sensors {
namespace {

/// A segment that touches fewer others is also linked to the nearest, as far off as this many voxels.
constexpr size_t least_links = 4;
constexpr float bridge_reach = 24;

struct Touch {
  int other;
  float square_m2 = INFINITY;
  /// Of the segment's own.
  int voxels = 0;
  int last_voxel = -1;
};

float square_between(const cv::Point3f& a, const cv::Point3f& b) { return (a - b).dot(a - b); }

std::vector<Touch> touches_of(int segment, const VoxelCloud& voxels, const IndexGroups& groups) {
  std::vector<Touch> touches;
  for (const int voxel : groups[segment]) {
    for (const int near : voxels.neighbours(voxel)) {
      const int other = groups.group_of[near];
      if (other == segment) continue;
      const auto found = std::ranges::find(touches, other, &Touch::other);
      Touch& touch = found == touches.end() ? touches.emplace_back(Touch{other}) : *found;
      touch.square_m2 = std::min(touch.square_m2, square_between(voxels.centres()[voxel], voxels.centres()[near]));
      touch.voxels += std::exchange(touch.last_voxel, voxel) != voxel;
    }
  }
  return touches;
}

void bridge_gaps(int segment, std::vector<Touch>& touches, std::vector<std::pair<float, int>> nearby,
                 const VoxelCloud& voxels, const IndexGroups& groups) {
  std::ranges::sort(nearby);
  for (const auto& [square, other] : nearby) {
    if (touches.size() >= least_links) return;
    if (other == segment || std::ranges::count(touches, other, &Touch::other) > 0) continue;
    Touch& touch = touches.emplace_back(Touch{other});
    for (const int own : groups[segment]) {
      for (const int far : groups[other]) {
        touch.square_m2 = std::min(touch.square_m2, square_between(voxels.centres()[own], voxels.centres()[far]));
      }
    }
  }
}

/// `touch` is the smaller segment's, if they touch.
SegmentLink describe_link(int segment, const Touch& touch, const std::vector<CloudSegment>& segments) {
  const CloudSegment* small = &segments[segment];
  const CloudSegment* large = &segments[touch.other];
  const bool is_lower = std::pair(small->centre.z, segment) < std::pair(large->centre.z, touch.other);
  if (std::pair(small->voxels, segment) > std::pair(large->voxels, touch.other)) std::swap(small, large);
  const cv::Point3f offset = small->centre - large->centre;
  const auto difference = [&](int scale) { return cv::norm(small->surroundings[scale] - large->surroundings[scale]); };
  return {.a = is_lower ? segment : touch.other,
          .b = is_lower ? touch.other : segment,
          .gap_m = std::sqrt(touch.square_m2),
          .contact = static_cast<float>(touch.voxels) / static_cast<float>(small->voxels),
          .steepness = static_cast<float>(std::abs(offset.z) / (cv::norm(offset) + 1e-9)),
          .parallel = std::min(std::abs(small->spread.normal.dot(large->spread.normal)), 1.0F),
          .offset_m = std::abs(offset.dot(large->spread.normal)),
          .unlike = static_cast<float>(std::hypot(difference(VoxelCloud::fine), difference(VoxelCloud::middle)))};
}

}  // namespace

std::vector<SegmentLink> link_segments(const VoxelCloud& voxels, const IndexGroups& groups,
                                       const std::vector<CloudSegment>& segments) {
  Points3f centres(segments.size());
  std::ranges::transform(segments, centres.begin(), &CloudSegment::centre);
  const PointGrid grid(centres, bridge_reach * voxels.voxel_m());
  std::vector<std::vector<SegmentLink>> found(segments.size());
  tbb::parallel_for(0, groups.size(), [&](int segment) {
    std::vector<Touch> touches = touches_of(segment, voxels, groups);
    if (touches.size() < least_links) {
      std::vector<std::pair<float, int>> nearby;
      grid.visit_near(centres[segment], [&](int other, float square) { nearby.emplace_back(square, other); });
      bridge_gaps(segment, touches, std::move(nearby), voxels, groups);
    }
    for (const Touch& touch : touches) {
      const bool is_smaller =
          std::pair(segments[segment].voxels, segment) < std::pair(segments[touch.other].voxels, touch.other);
      if (is_smaller || touch.voxels == 0) found[segment].push_back(describe_link(segment, touch, segments));
    }
  });
  std::vector<SegmentLink> links;
  for (const std::vector<SegmentLink>& some : found) links.insert(links.end(), some.begin(), some.end());
  const auto ends = [](const SegmentLink& link) { return std::pair(link.a, link.b); };
  std::ranges::sort(links, {}, ends);
  links.erase(std::unique(links.begin(), links.end(), [&](const auto& a, const auto& b) { return ends(a) == ends(b); }),
              links.end());
  return links;
}

}  // namespace rsmap::sensors
