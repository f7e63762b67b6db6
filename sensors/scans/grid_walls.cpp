#include "grid/stored.hpp"
#include "import/job.hpp"
#include "store/scans.hpp"

namespace rsmap::sensors {
namespace {

void add_grid_walls(ImportJob& job) {
  if (job.number("walls") == 0) return;
  // Scans show the walls better than the grid that was made from them.
  if (job.database.prepare("SELECT 1 FROM scan_line WHERE map_id = ?").with(job.map_id).step()) return;
  store_outline(job.database, job.map_id, stored_grid(job.database, job.map_id));
}

const ImportFunction registered("grid_walls", add_grid_walls);

}  // namespace
}  // namespace rsmap::sensors
