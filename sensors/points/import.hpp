#pragma once

#include "import/job.hpp"

namespace rsmap::sensors {

/// Makes the job's map unless it has one, in the `setting` of its options. Returns the size of voxel for its clouds.
double start_cloud_map(ImportJob& job);

}  // namespace rsmap::sensors
