#pragma once

#include <doctest/doctest.h>

#include <rsmap/sensors.hpp>

#include "points/store.hpp"
#include "support/workspace.hpp"

namespace rsmap::test {

template <class... Numbers>
std::string raw(Numbers... numbers) {
  return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

/// Imports clouds into one map, each in place of the last.
struct CloudFiles : Workspace {
  Database database{":memory:"};
  std::string warnings;

  CloudFiles() {
    database.add_reader(sensor_reader());
    database.on_warning([this](const std::string& text) { warnings += text + '\n'; });
  }

  /// Returns the first cloud, as it was stored. `options` begin with a comma.
  sensors::Cloud load(const std::string& file, const std::string& options = "") {
    database.execute("IMPORT '" + file + "' INTO m WITH (replace = 1" + options + ")");
    return sensors::load_cloud(database, sensors::cloud_ids(database, 1).at(0)).cloud;
  }

  /// Empty if the file is read.
  std::string refusal(const std::string& file, const std::string& options = "") {
    try {
      load(file, options);
      return "";
    } catch (const Error& error) {
      return error.what();
    }
  }

  double number(const std::string& query) { return std::get<0>(database.query<double>(query).at(0)); }
  std::string labels() {
    const auto found = database.query<std::string>(
        "SELECT coalesce(group_concat(type, ' '), '') FROM (SELECT type FROM primitive p JOIN annotation ON "
        "primitive_id = p.id ORDER BY x)");
    return std::get<0>(found.at(0));
  }
};

}  // namespace rsmap::test
