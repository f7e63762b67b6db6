#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "logs/bytes.hpp"
#include "logs/messages.hpp"
#include "logs/unpack.hpp"

namespace rsmap::sensors {

/// Reads a message's fields in turn. ROS 1 packs them; CDR aligns them, and may be big-endian.
class MessageFields {
 public:
  explicit MessageFields(const RosMessage& message)
      : is_ros1_(message.encoding == "ros1"),
        recorded_ns_(message.recorded_ns),
        bytes_(is_ros1_ ? message.bytes : unpack_message(message.bytes, unpacked_)) {
    if (is_ros1_) return;
    if (message.encoding != "cdr") {
      throw Error(fmt::format("the encoding '{:.20}' is not supported; ros1 and cdr are", message.encoding));
    }
    const std::string_view header = bytes_.take(4);
    const int kind = header[1] & ~1;
    constexpr int plain_cdr2 = 6;
    if (header[0] != 0 || (kind != 0 && kind != plain_cdr2)) throw Error("the message is not in plain CDR");
    big_endian_ = (header[1] & 1) == 0;
    alignment_ = kind == plain_cdr2 ? 4 : 8;
    size_ = bytes_.rest().size();
  }

  template <class Number>
  Number number() {
    bytes_.take((bytes_.rest().size() - size_) % std::min(sizeof(Number), alignment_));
    auto bytes = take_number<std::array<char, sizeof(Number)>>(bytes_);
    if (big_endian_) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
  }

  /// The length of an array, which must fit in the rest of the message.
  size_t count(size_t item_size) {
    const size_t items = number<std::uint32_t>();
    if (items * item_size > bytes_.rest().size()) {
      throw Error(fmt::format("the message is damaged: an array of {} items runs past its end", items));
    }
    return items;
  }

  /// The length of an array of structures, before which the second version of CDR puts their size.
  size_t structure_count() {
    if (alignment_ == 4) number<std::uint32_t>();
    return count(1);
  }

  std::string_view byte_array() { return bytes_.take(count(1)); }

  /// To tf, "/map" is "map".
  std::string frame() {
    std::string_view name = byte_array();
    if (name.starts_with('/')) name.remove_prefix(1);
    return std::string(name.substr(0, name.find('\0')));
  }

  std::int64_t time_ns() {
    const std::int64_t seconds = number<std::uint32_t>();
    return seconds * 1'000'000'000 + number<std::uint32_t>();
  }

  /// A header's time, which its frame follows.
  std::int64_t stamp_ns() {
    if (is_ros1_) number<std::uint32_t>();  // Its sequence number.
    const std::int64_t stamp = time_ns();
    return stamp != 0 ? stamp : std::max<std::int64_t>(recorded_ns_, 0);
  }

  void read_pose(StampedPose& pose) {
    for (double& coordinate : pose.position.val) coordinate = number<double>();
    for (double* part : {&pose.rotation.x, &pose.rotation.y, &pose.rotation.z, &pose.rotation.w}) {
      *part = number<double>();
    }
  }

  /// A TransformStamped, or the start of an Odometry.
  StampedPose stamped_pose() {
    StampedPose pose{stamp_ns(), frame(), frame()};
    read_pose(pose);
    return pose;
  }

 private:
  bool is_ros1_;
  std::int64_t recorded_ns_;
  std::string unpacked_;
  Bytes bytes_;
  bool big_endian_ = false;
  size_t alignment_ = 1;
  size_t size_ = 0;
};

}  // namespace rsmap::sensors
