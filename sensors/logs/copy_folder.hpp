#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <rsmap/error.hpp>

namespace rsmap::sensors {

/// A private folder for the working copy of one file.
class CopyFolder {
 public:
  CopyFolder() : path_(std::filesystem::temp_directory_path() / "rsmap-copy-XXXXXX") {
    if (!mkdtemp(path_.data())) throw Error(fmt::format("cannot make the temporary folder {}", path_));
  }
  CopyFolder(const CopyFolder&) = delete;
  CopyFolder& operator=(const CopyFolder&) = delete;
  ~CopyFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string file() const { return path_ + "/copy"; }

 private:
  std::string path_;
};

}  // namespace rsmap::sensors
