#pragma once

#include "import/job.hpp"

namespace rsmap::sensors {

/// Makes the job's map, as its option `setting` says. Returns the size of voxel for its clouds.
double start_cloud_map(ImportJob& job);

}  // namespace rsmap::sensors
