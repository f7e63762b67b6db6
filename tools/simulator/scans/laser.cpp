#include "laser.hpp"

#include <opencv2/imgproc.hpp>

#include "voronoi/raster.hpp"

namespace rsmap::simulator {
namespace {

using sensors::direction;
using sensors::length;

/// An edge of a solid, which has the solid on its left.
struct Face {
  cv::Point2f from;
  cv::Point2f to;
  const Upright* solid;
};

struct Walker {
  cv::Point2f position;
  cv::Point2f step;
  int scans_left;
};

class Laser {
 public:
  Laser(const Interior& interior, Random& random)
      : random_(random),
        reach_m_(random.log_between(6, 28)),
        noise_m_(random.between(0.005F, 0.028F)),
        position_noise_m_(random.log_between(0.002F, 0.025F)),
        yaw_noise_(random.log_between(0.0004F, 0.006F)),
        drift_m_(sometimes(random, 0.4F, 0.04F)),
        mixed_(sometimes(random, 0.6F, 0.3F)),
        mirrored_(sometimes(random, 0.4F, 0.05F)),
        passers_by_(sometimes(random, 0.7F, 0.08F)),
        sees_legs_(random.chance(0.8F)),
        step_(CV_PI / (random.chance(0.5F) ? 180 : 360)),
        beams_(cvRound(CV_PI / step_ * (random.chance(0.6F) ? 1 : random.between(1.3F, 2)))) {
    for (const Upright& solid : interior.solids) {
      const bool is_anticlockwise = cv::contourArea(solid.outline, true) > 0;
      for (size_t i = 0; i < solid.outline.size(); ++i) {
        Face& face = faces_.emplace_back(Face{solid.outline[i], solid.outline[(i + 1) % solid.outline.size()], &solid});
        if (!is_anticlockwise) std::swap(face.from, face.to);
      }
    }
  }

  TracedScan scan(const Viewpoint& viewpoint) {
    at_ = viewpoint.position;
    const float first_angle = -step_ * (beams_ - 1) / 2;
    first_yaw_ = viewpoint.yaw + first_angle;
    directions_.resize(beams_);
    for (int beam = 0; beam < beams_; ++beam) directions_[beam] = direction(first_yaw_ + beam * step_);
    ranges_.assign(beams_, reach_m_);
    origins_.assign(beams_, {});
    const float moment = random_.between(0, 1);
    for (const Face& face : faces_) {
      if (moment >= face.solid->present_from && moment < face.solid->present_to) cast(face);
    }
    add_people();
    add_errors();
    drift_ = 0.98F * drift_ + 0.2F * cv::Point2f{random_.noise(drift_m_), random_.noise(drift_m_)};
    const cv::Point2f error = drift_ + cv::Point2f{random_.noise(position_noise_m_), random_.noise(position_noise_m_)};
    TracedScan traced{
        {{}, "laser", at_ + error, viewpoint.yaw + random_.noise(yaw_noise_), first_angle, step_, ranges_}, origins_};
    traced.scan.keep_ranges(0.02F, reach_m_ - 0.2F);
    return traced;
  }

 private:
  void cast(const Face& face) {
    const cv::Point2f from = face.from - at_;
    const cv::Point2f to = face.to - at_;
    const auto turn = static_cast<float>(to.cross(from));
    if (turn <= 0 || from.dot(from) > reach_m_ * reach_m_) return;
    constexpr float full_turn = 2 * CV_PI;
    const float start = std::fmod(std::atan2(to.y, to.x) - first_yaw_ + 8 * full_turn, full_turn);
    const float span = std::atan2(turn, to.dot(from));
    for (const float first : {start, start - full_turn}) {
      const int last = std::min(beams_ - 1, cvFloor((first + span) / step_));
      for (int beam = std::max(0, cvCeil(first / step_)); beam <= last; ++beam) {
        const auto range_m = static_cast<float>(turn / directions_[beam].cross(from - to));
        if (range_m < ranges_[beam] && (face.solid->echo == 1 || random_.chance(face.solid->echo))) {
          ranges_[beam] = range_m;
          origins_[beam] = face.solid->origin;
        }
      }
    }
  }

  void add_limb(cv::Point2f centre, float radius_m) {
    for (int beam = 0; beam < beams_; ++beam) {
      const auto miss_m = static_cast<float>(directions_[beam].cross(centre - at_));
      if (std::abs(miss_m) >= radius_m) continue;
      const float range_m = directions_[beam].dot(centre - at_) - std::sqrt(radius_m * radius_m - miss_m * miss_m);
      if (range_m < 0.1F || range_m > ranges_[beam]) continue;
      ranges_[beam] = range_m;
      origins_[beam] = {"person"};
    }
  }

  /// People turn up on floor that the laser can see, and stand or walk for a few scans.
  void add_people() {
    const int beam = random_.below(beams_);
    if (random_.chance(passers_by_) && ranges_[beam] > 1.3F) {
      const float pace_m = random_.chance(0.3F) ? 0.02F : random_.between(0.1F, 0.6F);
      walkers_.push_back({at_ + directions_[beam] * random_.between(0.7F, std::min(6.0F, ranges_[beam] - 0.4F)),
                          pace_m * direction(random_.between(0, 2 * CV_PI)), 2 + random_.below(8)});
    }
    for (Walker& walker : walkers_) {
      const cv::Point2f across = sensors::perpendicular(walker.step) / length(walker.step);
      const cv::Point2f stride = walker.step * random_.between(-0.5F, 0.5F);
      for (const float side : {-1.0F, 1.0F}) {
        sees_legs_ ? add_limb(walker.position + side * (0.1F * across + stride), random_.between(0.05F, 0.08F))
                   : add_limb(walker.position + side * 0.07F * across, 0.15F);
      }
      walker.position += walker.step;
      --walker.scans_left;
    }
    std::erase_if(walkers_, [](const Walker& walker) { return walker.scans_left == 0; });
  }

  void add_errors() {
    // A shiny patch shows something behind the wall.
    if (random_.chance(mirrored_)) {
      const float beyond_m = random_.between(0.5F, 3);
      const int first = random_.below(beams_);
      const int end = std::min(beams_, first + 2 + random_.below(20));
      for (int beam = first; beam < end; ++beam) {
        ranges_[beam] += beyond_m;
        origins_[beam] = {"other"};
      }
    }
    for (int beam = 0; beam < beams_; ++beam) {
      // A beam that clips an edge reads something in between.
      const float jump_m = ranges_[std::min(beam + 1, beams_ - 1)] - ranges_[beam];
      if (std::abs(jump_m) > 0.3F && std::abs(jump_m) < 2 && random_.chance(mixed_)) {
        ranges_[beam] += jump_m * random_.between(0.2F, 0.8F);
        origins_[beam] = {"other"};
      }
      ranges_[beam] += random_.noise(noise_m_);
    }
  }

  Random& random_;
  float reach_m_;
  float noise_m_;
  float position_noise_m_;
  float yaw_noise_;
  /// An error of position that lasts for many scans, and blurs or doubles walls.
  float drift_m_;
  /// Chances: for each edge, and the other two for each scan.
  float mixed_;
  float mirrored_;
  float passers_by_;
  bool sees_legs_;
  float step_;
  int beams_;
  std::vector<Face> faces_;
  std::vector<Walker> walkers_;
  cv::Point2f drift_;

  // The scan in the making.
  cv::Point2f at_;
  float first_yaw_ = 0;
  std::vector<cv::Point2f> directions_;
  std::vector<float> ranges_;
  std::vector<Origin> origins_;
};

}  // namespace

std::vector<TracedScan> take_scans(const Interior& interior, Random& random) {
  Laser laser(interior, random);
  std::vector<TracedScan> scans;
  scans.reserve(interior.tour.size());
  for (const Viewpoint& viewpoint : interior.tour) scans.push_back(laser.scan(viewpoint));
  return scans;
}

}  // namespace rsmap::simulator
