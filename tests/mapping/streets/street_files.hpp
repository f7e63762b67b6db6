#pragma once

#include <fmt/core.h>

#include <cstdlib>

#include "mapping/office_files.hpp"

namespace rsmap::test {

/// A folder in which map.db can be made from point clouds.
struct StreetFiles : OfficeFiles {
  /// Writes street.xyz, whose points have their true labels, and streets.geojson.
  void simulate(int seed) {
    const std::string command =
        fmt::format("'{}-simulate' streets --seed {} --sample '{}'", RSMAP_COMMAND, seed, path(""));
    REQUIRE(std::system(command.c_str()) == 0);
  }

  /// Writes ground.xyz: level ground, 60 m square, with its middle at (x, y).
  void write_ground(double x = 0, double y = 0) {
    std::string text;
    for (int row = -60; row <= 60; ++row) {
      for (int column = -60; column <= 60; ++column) text += fmt::format("{} {} 0\n", x + column / 2.0, y + row / 2.0);
    }
    write("ground.xyz", text);
  }

  Outcome sql(const std::string& text) { return rsmap({"sql", "map.db", "-c", text}); }
  double number(const std::string& query) { return std::stod(rows(query)); }
};

}  // namespace rsmap::test
