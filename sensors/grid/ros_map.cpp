#include "grid/ros_map.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <rsmap/error.hpp>
#include <set>

#include "grid/image.hpp"

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;

/// The YAML file's keys, with errors that name the line.
class Description {
 public:
  explicit Description(const fs::path& path) : name_(path.string()) {
    try {
      root_ = YAML::LoadFile(name_);
    } catch (const YAML::BadFile&) {
      throw Error(fmt::format("cannot open {}", name_));
    } catch (const YAML::Exception& error) {
      throw Error(fmt::format("{}:{}: this is not YAML: {}", name_, error.mark.line + 1, error.msg));
    }
    if (!root_.IsMap()) throw Error(fmt::format("{} is not a map_server file: it has no `image:` key", name_));
    std::set<std::string> keys;
    for (const auto& entry : root_) {
      if (!keys.insert(entry.first.Scalar()).second) refuse(entry.first.Scalar(), "given only once");
    }
  }

  template <class T>
  T get(const std::string& key, const char* expected, std::optional<T> fallback = {}) const {
    if (!root_[key]) {
      if (fallback) return *fallback;
      throw Error(fmt::format("{} has no `{}:` key, which must be {}", name_, key, expected));
    }
    T value{};
    try {
      if (YAML::convert<T>::decode(root_[key], value)) return value;
    } catch (const YAML::BadConversion&) {  // Thrown for a list's items.
    }
    refuse(key, expected);
  }

  /// ROS 1 writes 0 or 1; ROS 2 also reads true or false.
  [[nodiscard]] bool flag(const std::string& key) const {
    const char* expected = "0, 1, true or false";
    const auto text = get<std::string>(key, expected, "0");
    return text == "1" || (text != "0" && get<bool>(key, expected));
  }

  [[nodiscard]] double share(const std::string& key, double fallback) const {
    const char* expected = "a number from 0 to 1";
    const auto value = get<double>(key, expected, fallback);
    if (!(value >= 0 && value <= 1)) refuse(key, expected);
    return value;
  }

  [[noreturn]] void refuse(const std::string& key, const char* expected) const {
    const std::string line = root_[key] ? fmt::format(":{}", root_[key].Mark().line + 1) : "";
    throw Error(fmt::format("{}{}: `{}` must be {}", name_, line, key, expected));
  }

 private:
  std::string name_;
  YAML::Node root_;
};

fs::path find_image(const fs::path& yaml, const std::string& written, const Warn& warn) {
  fs::path named = yaml.parent_path() / written;
  std::error_code unreachable;
  if (fs::is_regular_file(named, unreachable)) return named;
  // Savers write the absolute path on the robot, which may have run Windows.
  fs::path beside = yaml.parent_path() / written.substr(written.find_last_of("/\\") + 1);
  if (!fs::is_regular_file(beside, unreachable)) {
    throw Error(fmt::format("{} names the image {}, which is neither there nor beside it", yaml.string(), written));
  }
  warn(fmt::format("{} names the image {}, which is not there; using {}", yaml.string(), written, beside.string()));
  return beside;
}

/// The cell that each of the 256 greys stands for.
cv::Mat1b cell_of_grey(const Description& description, const std::string& mode, const cv::Mat1b& image) {
  const bool negate = description.flag("negate");
  const double occupied_above = description.share("occupied_thresh", 0.65);
  const double free_below = description.share("free_thresh", 0.196);
  if (free_below > occupied_above) description.refuse("free_thresh", "at most occupied_thresh");

  const double faint_above = mode == "raw" ? 0 : (255 - obstacle_limit(negate ? cv::Mat1b(~image) : image)) / 255.0;
  cv::Mat1b cells(1, 256, unknown_cell);
  for (int grey = 0; grey < 256; ++grey) {
    // Raw greys are percentages, which nav2 does not negate.
    const double occupancy = mode == "raw" ? grey / 100.0 : (negate ? grey : 255 - grey) / 255.0;
    if (occupancy > 1) continue;
    if (occupancy > faint_above) cells(grey) = faint_cell;
    if (occupancy < free_below || occupancy == 0) cells(grey) = free_cell;
    if (occupancy > occupied_above || occupancy == 1) cells(grey) = occupied_cell;
  }
  // ROS 2 savers write 205 for unknown beside a free_thresh of 0.25, which would make it free.
  if (mode == "trinary" && !negate && cells(unknown_cell) == free_cell) cells(unknown_cell) = unknown_cell;
  return cells;
}

}  // namespace

GridFile read_ros_map(const fs::path& path, const Warn& warn) {
  const Description description(path);
  const auto image_name = description.get<std::string>("image", "the path of an image");
  OccupancyGrid grid;
  grid.resolution_m = description.get<double>("resolution", "a number of metres");

  const char* pose = "three numbers: [x, y, yaw]";
  const auto origin = description.get<std::vector<double>>("origin", pose);
  if (origin.size() != 3 || !cv::checkRange(origin)) description.refuse("origin", pose);
  grid.origin_m = {origin[0], origin[1]};
  grid.origin_yaw = origin[2];

  const char* modes = "trinary, scale or raw";
  auto mode = description.get<std::string>("mode", modes, "trinary");
  std::ranges::transform(mode, mode.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (mode != "trinary" && mode != "scale" && mode != "raw") description.refuse("mode", modes);

  const fs::path image_path = find_image(path, image_name, warn);
  const GreyImage image = read_image(image_path);
  cv::LUT(image.grey, cell_of_grey(description, mode, image.grey), grid.cells);
  if (!image.alpha.empty() && mode != "raw") grid.cells.setTo(unknown_cell, image.alpha < 255);
  return {grid, image_path};
}

}  // namespace rsmap::sensors
