#pragma once

#include <filesystem>
#include <opencv2/core/affine.hpp>
#include <optional>
#include <rsmap/database.hpp>
#include <variant>

#include "vision/cameras/lens.hpp"

namespace rsmap::sensors {

/// An image file, or its contents.
using ImageSource = std::variant<std::filesystem::path, Blob>;

/// A row of camera_frame.
struct CameraFrame {
  std::int64_t id = 0;
  std::string name;
  std::optional<std::int64_t> time_ns;
  /// Takes the camera's axes to the map's.
  std::optional<cv::Affine3d> pose;
  std::optional<Lens> lens;
  ImageSource image;
  std::optional<ImageSource> depth;
  double depth_unit_m = 0.001;

  /// In blue, green and red. Any thread may call these two.
  [[nodiscard]] cv::Mat3b read_colours() const;
  /// Along the camera's z, and 0 where there is no reading. Empty if the frame has no depth.
  [[nodiscard]] cv::Mat1f read_depth_m() const;
};

/// `flags` are those of cv::imread. `name` is for the error, should contents be damaged.
cv::Mat decode_image(const ImageSource& source, int flags, const std::string& name);

/// Without loss: as PNG, or as TIFF if it holds floats.
Blob encode_image(const cv::Mat& image);

/// Sets their ids.
void store_frames(Database& database, std::int64_t map_id, std::vector<CameraFrame>& frames);

/// In the order in which they were stored.
std::vector<CameraFrame> load_frames(Database& database, std::int64_t map_id);

}  // namespace rsmap::sensors
