#pragma once

#include <filesystem>
#include <string_view>

namespace rsmap::sensors {

/// A file that is written beside its path, and takes that path only when published.
class PendingFile {
 public:
  PendingFile(const std::filesystem::path& path, std::string_view content);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void publish();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
};

}  // namespace rsmap::sensors
