#pragma once

#include <rsmap/database.hpp>

// Mapping lives in a module that is loaded on first use, because OpenCV takes longer to load than most queries to run.
namespace rsmap::command {

int run_map(int argc, char** argv);
int run_export(int argc, char** argv);
int run_train(int argc, char** argv);

/// Reads occupancy grids for IMPORT.
Reader lazy_sensor_reader();

}  // namespace rsmap::command
