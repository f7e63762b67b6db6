#pragma once

#include <filesystem>
#include <opencv2/core.hpp>

namespace rsmap::mapping {

/// A PNG file that is written beside its path, and takes that path only when published.
class PendingImage {
 public:
  PendingImage(const std::filesystem::path& path, const cv::Mat& image);
  PendingImage(const PendingImage&) = delete;
  PendingImage& operator=(const PendingImage&) = delete;
  ~PendingImage();

  void publish();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
};

}  // namespace rsmap::mapping
