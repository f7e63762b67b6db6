#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

// The files that ROS keeps messages in. Their errors, and those of a Receiver, name the file and the position.
namespace rsmap::sensors {

struct Topic {
  std::string name;
  /// As "sensor_msgs/LaserScan" or "sensor_msgs/msg/LaserScan".
  std::string type;
  /// As "ros1" or "cdr".
  std::string encoding;
};

using Receiver = std::function<void(std::int64_t recorded_ns, std::string_view message)>;
/// Gives a topic's receiver, or none to pass its messages over. It may be asked more than once.
using Subscribe = std::function<Receiver(const Topic&)>;

/// A file to read, and the user's file that it stands for.
struct BagFile {
  std::filesystem::path path;
  std::string name;
};

void read_ros1_bag(const BagFile& bag, const Subscribe& subscribe);
void read_mcap(const BagFile& bag, const Subscribe& subscribe);
/// Ignores any write-ahead log, unless the file is a copy that may be changed.
void read_db3(const BagFile& bag, bool is_copy, const Subscribe& subscribe);

/// Whether this is the YAML file that describes a ROS 2 bag.
bool is_bag_metadata(const std::filesystem::path& path);

/// Reads a bag's file, folder or metadata file, changing nothing there. Returns the files that make up the bag.
std::vector<std::filesystem::path> read_messages(const std::filesystem::path& path, const Subscribe& subscribe);

}  // namespace rsmap::sensors
