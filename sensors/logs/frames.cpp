#include "logs/frames.hpp"

#include <algorithm>
#include <deque>

namespace rsmap::sensors {
namespace {

/// How long the first and last poses hold beyond their times.
constexpr std::int64_t margin_ns = 50'000'000;
/// A silence is longer than this, and than ten usual intervals.
constexpr std::int64_t silence_ns = 2'000'000'000;

}  // namespace

bool FrameLink::Sample::same_pose(const Sample& other) const {
  return cv::norm(position - other.position) < 1e-9 && (rotation - other.rotation).norm() < 1e-9;
}

void FrameLink::add(const StampedPose& pose, bool is_static) {
  // The last static pose holds, unless the link is also published live.
  if (is_static && is_live_) return;
  if (!is_live_) samples_.clear();
  is_live_ = !is_static;
  samples_.push_back({pose.time_ns, pose.position, pose.rotation.normalize()});
}

void FrameLink::sort() {
  std::ranges::stable_sort(samples_, {}, &Sample::time_ns);
  moves_ = std::ranges::any_of(samples_, [&](const Sample& sample) { return !sample.same_pose(samples_[0]); });
}

std::optional<cv::Affine3d> FrameLink::at(std::int64_t time_ns) const {
  if (!moves_) return samples_[0].pose();
  const auto after = std::ranges::lower_bound(samples_, time_ns, {}, &Sample::time_ns);
  if (after == samples_.begin() || after == samples_.end() || after->time_ns == time_ns) {
    const Sample& nearest = after == samples_.end() ? samples_.back() : *after;
    return std::abs(nearest.time_ns - time_ns) <= margin_ns ? std::optional(nearest.pose()) : std::nullopt;
  }
  const Sample& before = after[-1];
  const std::int64_t gap_ns = after->time_ns - before.time_ns;
  const std::int64_t usual_ns = (samples_.back().time_ns - samples_[0].time_ns) / std::ssize(samples_);
  if (gap_ns > silence_ns && gap_ns / 10 > usual_ns && !before.same_pose(*after)) return {};
  const double share = static_cast<double>(time_ns - before.time_ns) / static_cast<double>(gap_ns);
  // A quaternion and its negative are one rotation.
  const cv::Quatd target = before.rotation.dot(after->rotation) < 0 ? -after->rotation : after->rotation;
  return Sample{time_ns, before.position + (after->position - before.position) * share,
                cv::Quatd::slerp(before.rotation, target, share)}
      .pose();
}

std::optional<cv::Affine3d> FrameRoute::at(std::int64_t time_ns) const {
  cv::Affine3d pose;
  for (const Step& step : steps) {
    const std::optional<cv::Affine3d> link = step.link->at(time_ns);
    if (!link) return {};
    pose = (step.upward ? *link : link->inv()) * pose;
  }
  return pose;
}

std::optional<std::string> FrameRoute::moves_in() const {
  const auto step = std::find_if(steps.rbegin(), steps.rend(), [](const Step& one) { return one.link->moves(); });
  return step == steps.rend() ? std::nullopt : std::optional(step->parent);
}

void FrameGraph::add(const std::vector<StampedPose>& poses, bool is_static) {
  for (const StampedPose& pose : poses) {
    if (pose.is_valid()) links_[{pose.parent, pose.child}].add(pose, is_static);
  }
}

void FrameGraph::sort() {
  for (auto& [frames, link] : links_) link.sort();
}

std::map<std::string, FrameRoute> FrameGraph::routes_from(const std::string& frame) const {
  std::map<std::string, FrameRoute> routes{{frame, {}}};
  for (std::deque<std::string> open{frame}; !open.empty(); open.pop_front()) {
    for (const auto& [frames, link] : links_) {
      const bool upward = frames.second == open.front();
      if (!upward && frames.first != open.front()) continue;
      const auto [route, is_new] = routes.try_emplace(upward ? frames.first : frames.second, routes[open.front()]);
      if (!is_new) continue;
      route->second.steps.push_back({&link, upward, frames.first});
      open.push_back(route->first);
    }
  }
  return routes;
}

std::string fixed_frame(const std::map<std::string, FrameRoute>& routes) {
  const auto merit = [](const std::pair<const std::string, FrameRoute>& entry) {
    const std::string& name = entry.first;
    const std::vector<FrameRoute::Step>& steps = entry.second.steps;
    const bool is_above = std::ranges::all_of(steps, &FrameRoute::Step::upward);
    const bool is_odometry = name.find("odom") != std::string::npos;
    return std::tuple(name == "map", is_above && name.ends_with("map"), is_above && entry.second.moves_in(),
                      is_odometry, is_above, steps.size());
  };
  return std::ranges::max_element(routes, {}, merit)->first;
}

}  // namespace rsmap::sensors
