#include "pending_image.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <rsmap/error.hpp>

namespace rsmap::mapping {

namespace fs = std::filesystem;

PendingImage::PendingImage(const fs::path& path, const cv::Mat& image)
    : path_(fs::weakly_canonical(path)), draft_(fmt::format("{}.{}.part", path_.string(), getpid())) {
  if (fs::exists(path_) && !fs::is_regular_file(path_)) {
    throw Error(fmt::format("cannot write {}: it is not a file", path.string()));
  }
  std::vector<uchar> png;
  cv::imencode(".png", image, png);
  std::ofstream file(draft_, std::ios::binary);
  file.write(reinterpret_cast<const char*>(png.data()), static_cast<std::streamsize>(png.size()));
  file.close();
  if (!file) {
    const std::string cause = std::strerror(errno);
    unlink(draft_.c_str());
    throw Error(fmt::format("cannot write {}: {}", path.string(), cause));
  }
}

PendingImage::~PendingImage() { unlink(draft_.c_str()); }

void PendingImage::publish() { fs::rename(draft_, path_); }

}  // namespace rsmap::mapping
