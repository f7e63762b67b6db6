#include "vision/cameras/observing.hpp"

#include <tbb/parallel_for.h>

#include "vision/cameras/appearance.hpp"
#include "vision/cameras/locating.hpp"
#include "vision/cameras/spots.hpp"

namespace rsmap::sensors {
namespace {

/// What one frame says of the map. The lists have an entry for each of its detections.
struct FrameFindings {
  Appearances appearances;
  std::vector<std::optional<BoxedThing>> things;
  std::vector<std::map<std::int64_t, double>> covers;
};

/// The cloud that each frame looks at: the nearest in time, or else in order, or else the nearest. 0 if there is none.
std::vector<std::int64_t> clouds_in_view(Database& database, std::int64_t map_id,
                                         const std::vector<CameraFrame>& frames) {
  const auto clouds = database.query<std::int64_t, std::optional<std::int64_t>, double, double>(
      "SELECT id, time_ns, coalesce(sensor_x, origin_x), coalesce(sensor_y, origin_y) FROM cloud WHERE map_id = ? "
      "ORDER BY number",
      map_id);
  std::vector<std::int64_t> ids(frames.size());
  for (size_t i = 0; i < frames.size() && !clouds.empty(); ++i) {
    const CameraFrame& frame = frames[i];
    const bool are_timed = frame.time_ns && std::get<1>(clouds[0]);
    if (!frame.pose) continue;
    const auto distance = [&](const auto& cloud) -> double {
      if (are_timed) return std::abs(std::get<1>(cloud).value_or(0) - *frame.time_ns);
      return std::hypot(std::get<2>(cloud) - frame.pose->translation()[0],
                        std::get<3>(cloud) - frame.pose->translation()[1]);
    };
    ids[i] =
        std::get<0>(!are_timed && clouds.size() == frames.size() ? clouds[i] : std::ranges::min(clouds, {}, distance));
  }
  return ids;
}

FrameFindings look(const CameraFrame& frame, const std::vector<Detection>& detections, const SurfacePoints& surface,
                   bool wants_appearance) {
  FrameFindings findings;
  findings.things.resize(detections.size());
  findings.covers.resize(detections.size());
  if (!frame.pose || !frame.lens) return findings;
  const cv::Mat1f depth_m = frame.read_depth_m();
  const std::vector<SeenPoint> seen = visible_points(surface, *frame.lens, *frame.pose, depth_m);
  if (wants_appearance) findings.appearances = appearances_in(frame.read_colours(), seen, frame.lens->fx);
  for (auto& entry : findings.appearances) entry.second.frame_id = frame.id;
  for (size_t i = 0; i < detections.size(); ++i) {
    const cv::Rect2d& box = detections[i].box;
    findings.things[i] = locate(box, depth_m.empty() ? seen : readings_in(box, depth_m), *frame.lens);
    if (findings.things[i]) findings.covers[i] = shares_covered(box, *findings.things[i], seen);
  }
  return findings;
}

class FindingsWriter {
 public:
  FindingsWriter(Database& database, std::int64_t map_id)
      : database_(database),
        map_id_(map_id),
        detection_(database.prepare("INSERT INTO camera_detection VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")),
        cover_(database.prepare("INSERT INTO detection_cover VALUES (?, ?, ?)")) {}

  void add(const CameraFrame& frame, const std::vector<Detection>& detections, const FrameFindings& findings) {
    for (const auto& [id, look] : findings.appearances) appearances_[id].merge(look);
    for (size_t i = 0; i < detections.size(); ++i) {
      const auto& [label, score, box] = detections[i];
      detection_.with(map_id_, frame.id, label, score, box.x, box.y, box.br().x, box.br().y).finish();
      const std::int64_t id = database_.last_insert_rowid();
      for (const auto& [primitive_id, share] : findings.covers[i]) cover_.with(id, primitive_id, share).finish();
      const std::optional<BoxedThing>& thing = findings.things[i];
      if (!thing) continue;
      const cv::Vec3d at = *frame.pose * thing->centre_m;
      const cv::Vec3d camera = frame.pose->translation();
      spots_.push_back({label,
                        {at[0], at[1]},
                        at[2],
                        {},
                        thing->size_m.width,
                        thing->size_m.height,
                        id,
                        cv::Point2d(camera[0], camera[1])});
    }
  }

  void finish() {
    store_appearances(database_, map_id_, appearances_);
    store_spots(database_, map_id_, spots_);
  }

 private:
  Database& database_;
  std::int64_t map_id_;
  Statement detection_;
  Statement cover_;
  Appearances appearances_;
  std::vector<ObjectSpot> spots_;
};

}  // namespace

void observe_map(Database& database, std::int64_t map_id, const std::vector<CameraFrame>& frames,
                 const FrameDetections& detections, const ObservingOptions& options) {
  constexpr size_t most_at_once = 8;
  const std::vector<std::int64_t> cloud_of = clouds_in_view(database, map_id, frames);
  FindingsWriter writer(database, map_id);
  SurfacePoints surface;
  for (size_t first = 0, end = 0; first < frames.size(); first = end) {
    if (first == 0 || cloud_of[first] != cloud_of[first - 1]) {
      surface = cloud_of[first] ? points_of_cloud(database, cloud_of[first])
                                : points_of_beams(database, map_id, options.laser_z);
    }
    while (end < std::min(frames.size(), first + most_at_once) && cloud_of[end] == cloud_of[first]) ++end;
    std::vector<FrameFindings> findings(end - first);
    tbb::parallel_for(
        first, end, [&](size_t i) { findings[i - first] = look(frames[i], detections[i], surface, options.are_new); });
    for (size_t i = first; i < end; ++i) writer.add(frames[i], detections[i], findings[i - first]);
  }
  writer.finish();
}

}  // namespace rsmap::sensors
