#pragma once

#include "import/job.hpp"
#include "logs/recording.hpp"

namespace rsmap::sensors {

/// Reads the job's bag again, and stores each message of the recording's cloud topics as a frame of the job's map.
void import_bag_clouds(ImportJob& job, const Recording& recording);

}  // namespace rsmap::sensors
