#include "points/bag_clouds.hpp"

#include <fmt/core.h>

#include "logs/message_fields.hpp"
#include "points/files/records.hpp"
#include "points/import.hpp"
#include "points/read.hpp"
#include "points/store.hpp"

namespace rsmap::sensors {
namespace {

/// The rest of a PointCloud2, after its header.
PointRecords records_of(MessageFields& message) {
  PointRecords records;
  records.height = message.number<std::uint32_t>();
  records.width = message.number<std::uint32_t>();
  for (size_t left = message.structure_count(); left > 0; --left) {
    records.fields.push_back({message.frame(), message.number<std::uint32_t>(), message.number<PointRecords::Type>()});
    message.number<std::uint32_t>();  // Its count.
  }
  records.is_big_endian = message.number<std::uint8_t>() != 0;
  records.point_step = message.number<std::uint32_t>();
  records.row_step = message.number<std::uint32_t>();
  records.bytes = message.byte_array();
  return records;
}

}  // namespace

void import_bag_clouds(ImportJob& job, const Recording& recording) {
  const auto named = [&](std::string_view message) { return fmt::format("{}: {}", job.request.path, message); };
  const Warn warn = [&](const std::string& message) { job.database.warn(named(message)); };
  const double voxel_m = start_cloud_map(job);
  const auto classes = classes_of(job);
  std::string frame = recording.frame;
  std::map<std::string, SensorPlacer> placers;
  for (const std::string& topic : recording.cloud_topics)
    placers.try_emplace(topic, topic, recording.poses, frame, warn);

  size_t messages = 0;
  size_t untimely = 0;
  size_t stored = 0;
  const auto store = [&](SensorPlacer& placer, const RosMessage& message) {
    MessageFields fields(message);
    const std::int64_t time_ns = fields.stamp_ns();
    const std::optional<cv::Affine3d> pose = placer.pose_at(fields.frame(), time_ns);
    ++messages;
    untimely += !pose;
    if (!pose) return;
    CloudBuilder builder;
    builder.set_sensor({});
    read_records(records_of(fields), builder);
    Cloud cloud = std::move(builder).finish(classes);
    if (cloud.points.empty()) return;
    cloud.time_ns = time_ns;
    move_cloud(cloud, pose->rotation(), pose->translation());
    store_cloud(job.database, job.map_id, cloud, voxel_m);
    ++stored;
  };
  read_messages(job.request.path, [&](const Topic& topic) {
    const auto placer = placers.find(absolute_topic(topic.name));
    if (placer == placers.end() || !has_type(topic, "sensor_msgs/PointCloud2")) return Receiver();
    return receiver_for(topic, [&store, placer](const RosMessage& message) { store(placer->second, message); });
  });

  const std::string lost =
      fmt::format("{} of its {} clouds have no pose in '{}' at their time", untimely, messages, frame);
  if (stored == 0) throw Error(named(untimely > 0 ? lost : "its clouds have no points"));
  if (untimely > 0) warn(lost + ", and are left out");
  job.database.execute("UPDATE map SET frame = coalesce(nullif(?, ''), frame) WHERE id = ?", frame, job.map_id);
}

}  // namespace rsmap::sensors
