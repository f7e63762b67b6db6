#pragma once

#include <rsmap/database.hpp>

#include "mapping_module.hpp"
#include "streams.hpp"

namespace rsmap::command {

/// A database as every subcommand has it: IMPORT reads sensor files, and warnings and progress go to standard error.
inline Database open_database(const std::string& path) {
  Database database(path);
  database.add_reader(lazy_sensor_reader());
  database.on_warning(print_warning);
  database.on_progress(print_progress);
  return database;
}

}  // namespace rsmap::command
