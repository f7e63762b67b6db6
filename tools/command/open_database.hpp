#pragma once

#include <rsmap/database.hpp>

#include "mapping_module.hpp"
#include "streams.hpp"

namespace rsmap::command {

/// A database as every subcommand has it: IMPORT reads sensor files, and warnings and progress go to standard error.
inline Database open_database(const std::string& path) {
  Database database(path);
  database.add_reader(lazy_sensor_reader());
  database.on_warning([](const std::string& message) { print_diagnostic("warning: " + message); });
  database.on_progress([](const std::string& message) { print_diagnostic(message); });
  return database;
}

}  // namespace rsmap::command
