#pragma once

#include <filesystem>

#include "import/job.hpp"
#include "points/cloud.hpp"

namespace rsmap::sensors {

/// Reads a file with one of `cloud_extensions`, less the points that are not finite. It follows the job's options
/// `columns`, `point_labels` and `classes`, and adds to its list of files.
Cloud read_cloud(const std::filesystem::path& path, ImportJob& job);

/// By label, from the file that the option `classes` names; empty without one.
std::map<std::string, std::string> classes_of(ImportJob& job);

}  // namespace rsmap::sensors
