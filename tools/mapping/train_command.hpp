#pragma once

#include <rsmap/reader.hpp>

namespace rsmap::mapping {

/// The arguments of `rsmap train`.
struct TrainRequest {
  std::vector<std::string> inputs;
  std::map<std::string, Value> import_options;
  std::string model;
  std::string output;
  bool weights_only = false;
};

void run_train_command(const TrainRequest& request);

}  // namespace rsmap::mapping
