#include "points/import.hpp"

#include "points/read.hpp"
#include "points/store.hpp"
#include "store/schema.hpp"

namespace rsmap::sensors {
namespace {

void import_cloud(ImportJob& job) {
  const Cloud cloud = read_cloud(job.request.path, job);
  const double voxel_m = start_cloud_map(job);
  store_cloud(job.database, job.map_id, cloud, voxel_m);
}

const ImportFunction registered("cloud", import_cloud);

}  // namespace

double start_cloud_map(ImportJob& job) {
  std::string setting = job.text("setting");
  // A map that is there already was made from a grid or from scans.
  if (setting.empty()) setting = job.map_id == 0 ? "outdoor" : "indoor";
  if (job.map_id == 0)
    job.map_id = add_map(job.database, job.request.name, std::filesystem::canonical(job.request.path));
  set_setting(job.database, job.map_id, setting);
  return job.number("voxel").value_or(setting == "indoor" ? indoor_voxel_m : outdoor_voxel_m);
}

}  // namespace rsmap::sensors
