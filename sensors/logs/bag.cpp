#include <fmt/format.h>

#include <algorithm>
#include <rsmap/error.hpp>
#include <set>
#include <sstream>

#include "logs/containers.hpp"
#include "logs/placing.hpp"
#include "logs/recording.hpp"

namespace rsmap::sensors {
namespace {

std::string absolute_topic(const std::string& name) { return name.starts_with('/') ? name : '/' + name; }

std::set<std::string> split_topics(std::string list) {
  std::ranges::replace(list, ',', ' ');
  std::set<std::string> topics;
  std::istringstream words(list);
  for (std::string word; words >> word;) topics.insert(absolute_topic(word));
  return topics;
}

/// A topic that a map can be made from.
struct MapSource {
  bool is_grid = false;
  size_t messages = 0;
  std::vector<Scan> scans;
  StampedGrid last_grid;
};

/// Gathers what a map needs from a bag's messages.
class BagContents {
 public:
  explicit BagContents(const std::string& topics) : asked_(split_topics(topics)) {}

  Receiver subscribe(const Topic& topic) {
    const Handler handler = handler_for(absolute_topic(topic.name), topic.type);
    if (!handler) return {};
    return [handler, topic](std::int64_t recorded_ns, std::string_view bytes) {
      try {
        handler({bytes, topic.encoding, recorded_ns});
      } catch (const Error& error) {
        throw Error(fmt::format("on {}, {}", topic.name, error.what()));
      }
    };
  }

  Recording finish(const Warn& warn) {
    std::erase_if(sources_, [](const auto& entry) { return entry.second.messages == 0; });
    const std::set<std::string> chosen = choose(warn);
    Recording recording{""};
    for (const std::string& name : chosen) {
      if (!sources_[name].is_grid) continue;
      if (!recording.grid.cells.empty()) throw Error("a map has one grid, so choose only one OccupancyGrid topic");
      recording = {sources_[name].last_grid.frame, sources_[name].last_grid.grid};
      if (recording.grid.cells.empty()) throw Error(fmt::format("the last grid on {} has no cells", name));
      if (recording.frame.empty()) recording.frame = "map";
    }
    for (const std::string& name : chosen) {
      std::vector<Scan>& scans = sources_[name].scans;
      place_scans(scans, name, poses_, recording.frame, warn);
      std::ranges::move(scans, std::back_inserter(recording.scans));
    }
    std::ranges::stable_sort(recording.scans, {}, &Scan::time_ns);
    return recording;
  }

 private:
  using Handler = std::function<void(const RosMessage&)>;

  Handler handler_for(const std::string& name, std::string type) {
    if (const size_t middle = type.find("/msg/"); middle != std::string::npos) type.erase(middle, 4);
    if (type == "sensor_msgs/LaserScan" || type == "nav_msgs/OccupancyGrid") {
      MapSource& source = sources_[name];
      source.is_grid = type == "nav_msgs/OccupancyGrid";
      return [&source, wanted = asked_.empty() || asked_.contains(name)](const RosMessage& message) {
        ++source.messages;
        if (wanted && source.is_grid) source.last_grid = decode_occupancy_grid(message);
        if (wanted && !source.is_grid) source.scans.push_back(decode_laser_scan(message));
      };
    }
    if (type == "nav_msgs/Odometry") {
      return [&track = poses_.odometry[name]](const RosMessage& message) { track.push_back(decode_odometry(message)); };
    }
    const bool is_tf = type == "tf2_msgs/TFMessage" || type == "tf/tfMessage";
    if (!is_tf || !(name.ends_with("/tf") || name.ends_with("/tf_static"))) return {};
    return [&all = poses_.transforms[name]](const RosMessage& message) {
      std::ranges::move(decode_transforms(message), std::back_inserter(all));
    };
  }

  [[nodiscard]] std::string list_sources() const {
    std::vector<std::string> items;
    for (const auto& [name, source] : sources_) {
      const char* plural = source.messages == 1 ? "" : "s";
      items.push_back(fmt::format("{} ({} {}{})", name, source.messages, source.is_grid ? "grid" : "scan", plural));
    }
    return fmt::to_string(fmt::join(items, ", "));
  }

  [[nodiscard]] std::set<std::string> choose(const Warn& warn) const {
    if (sources_.empty()) throw Error("it has no LaserScan or OccupancyGrid messages");
    for (const std::string& name : asked_) {
      if (sources_.contains(name)) continue;
      throw Error(fmt::format("it has no scans or grids on {}, only on {}", name, list_sources()));
    }
    if (!asked_.empty()) return asked_;
    std::set<std::string> lasers;
    std::set<std::string> grids;
    for (const auto& [name, source] : sources_) (source.is_grid ? grids : lasers).insert(name);
    const std::set<std::string>& candidates = lasers.empty() ? grids : lasers;
    const std::string choice = fmt::format("{}; choose with --topic, or IMPORT's option topic", list_sources());
    if (candidates.size() > 1) throw Error("it has several topics to map from: " + choice);
    if (sources_.size() > 1) warn(fmt::format("using {}, out of {}", *candidates.begin(), choice));
    return candidates;
  }

  std::set<std::string> asked_;
  std::map<std::string, MapSource> sources_;
  BagPoses poses_;
};

}  // namespace

Recording read_bag(const std::filesystem::path& path, const std::string& topics, const Warn& warn) {
  BagContents contents(topics);
  const auto files = read_messages(path, [&](const Topic& topic) { return contents.subscribe(topic); });
  const auto named = [&](std::string_view message) { return fmt::format("{}: {}", path.string(), message); };
  try {
    Recording recording = contents.finish([&](const std::string& message) { warn(named(message)); });
    recording.files = files;
    return recording;
  } catch (const Error& error) {
    throw Error(named(error.what()));
  }
}

}  // namespace rsmap::sensors
