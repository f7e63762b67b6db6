#pragma once

#include "text/poses.hpp"

namespace rsmap::sensors {

/// The most that a depth or right image may be apart from its colour image.
inline constexpr std::int64_t same_moment_ns = 40'000'000;

struct ImageFile {
  std::filesystem::path path;
  /// From its line in a list, or else from a name that is a time.
  std::optional<std::int64_t> time_ns;
  /// From its line in a list.
  std::optional<ListedPose> pose;
};

/// Takes an image, a folder of them, or a list with lines of `[time] image [pose]`.
/// Of a folder with both kinds, it gives the images that have "depth" in their names or those that do not.
std::vector<ImageFile> list_images(const std::filesystem::path& source, bool wants_depth = false);

/// For each image, the other of the same name, or else of the same time, or else at the same place in the order.
std::vector<std::optional<std::filesystem::path>> partners_of(const std::vector<ImageFile>& images,
                                                              const std::vector<ImageFile>& others);

/// Judged by its name.
bool is_depth_image(const std::filesystem::path& path);

/// What the files of one frame have in common: "frame-7" for frame-7.color.png and frame-7.depth.png.
std::string frame_stem(const std::filesystem::path& path);

}  // namespace rsmap::sensors
