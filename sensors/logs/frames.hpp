#pragma once

#include <map>
#include <opencv2/core/affine.hpp>

#include "logs/messages.hpp"

namespace rsmap::sensors {

/// How one frame lies in another over time.
class FrameLink {
 public:
  void add(const StampedPose& pose, bool is_static);
  /// Call after the last add().
  void sort();

  [[nodiscard]] bool moves() const { return moves_; }
  /// Interpolated; none before the first pose, after the last, or in a long silence.
  [[nodiscard]] std::optional<cv::Affine3d> at(std::int64_t time_ns) const;

 private:
  struct Sample {
    std::int64_t time_ns;
    cv::Vec3d position;
    cv::Quatd rotation;

    [[nodiscard]] bool same_pose(const Sample& other) const;
    [[nodiscard]] cv::Affine3d pose() const { return {rotation.toRotMat3x3(), position}; }
  };

  std::vector<Sample> samples_;
  bool is_live_ = false;
  bool moves_ = false;
};

/// The way from one frame to another.
struct FrameRoute {
  struct Step {
    const FrameLink* link;
    /// Whether it goes from the link's child to its parent.
    bool upward;
    std::string parent;
  };
  std::vector<Step> steps;

  /// The first frame's pose in the last.
  [[nodiscard]] std::optional<cv::Affine3d> at(std::int64_t time_ns) const;
  /// The frame in which the outermost motion is measured; none if nothing moves.
  [[nodiscard]] std::optional<std::string> moves_in() const;
};

/// A recording's frames. Unlike tf, it lets a frame have two parents, as real bags do.
class FrameGraph {
 public:
  void add(const std::vector<StampedPose>& poses, bool is_static);
  void sort();

  /// The shortest route to each frame that `frame` is joined to, itself included.
  [[nodiscard]] std::map<std::string, FrameRoute> routes_from(const std::string& frame) const;

 private:
  /// By parent and child.
  std::map<std::pair<std::string, std::string>, FrameLink> links_;
};

/// The frame to map in: `map` if it can be reached, else the likeliest to stand still.
std::string fixed_frame(const std::map<std::string, FrameRoute>& routes);

}  // namespace rsmap::sensors
