#pragma once

#include <doctest/doctest.h>

#include "sensor_file.hpp"
#include "support/workspace.hpp"

namespace rsmap::test {

/// Reads sensor files, and keeps what was said about the last.
struct LogFiles : Workspace {
  std::string warnings;

  sensors::Recording load(const std::filesystem::path& file, const std::string& topic = "") {
    warnings.clear();
    return sensors::read_sensor_file(file, {{}, topic}, [&](const std::string& text) { warnings += text + '\n'; });
  }

  /// Empty if the file is read.
  std::string refusal(const std::filesystem::path& file, const std::string& topic = "") {
    try {
      load(file, topic);
      return "";
    } catch (const Error& error) {
      return error.what();
    }
  }
};

}  // namespace rsmap::test
