#pragma once

#include <rsmap/exports.hpp>

namespace rsmap::mapping {

/// The arguments of `rsmap export`.
struct ExportRequest {
  std::string database;
  std::vector<std::string> paths;
  ExportOptions options;
};

void run_export_command(const ExportRequest& request);

}  // namespace rsmap::mapping
