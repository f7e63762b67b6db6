#pragma once

#include <rsmap/reader.hpp>

namespace rsmap::mapping {

/// The arguments of `rsmap map`. A string is empty if it was not given.
struct Request {
  std::string input;
  std::string database;
  std::map<std::string, Value> import_options;
  std::string name;
  std::string model;
  std::string picture;
  std::string labels;
  std::vector<std::string> exports;
  std::string where;
};

/// Either does all that was asked and prints a summary, or throws and leaves every file as it was.
void run_map_command(const Request& arguments);

}  // namespace rsmap::mapping
