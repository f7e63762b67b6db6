// Usage: rsmap-normals CLOUD... Times the shape features beside PCL's threaded normals, and prints one line of JSON.
// PCL is handed the same voxels and radii. Thinning the cloud to those voxels counts only against rsmap.
#include <fmt/core.h>
#include <pcl/features/normal_3d_omp.h>

#include <chrono>
#include <thread>

#include "points/read.hpp"
#include "points/segments/voxels.hpp"
#include "points/store.hpp"

using namespace rsmap::sensors;

namespace {

template <class Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct Tally {
  double rsmap_seconds = 0;
  double pcl_seconds = 0;
  double compared = 0;
  double agreeing = 0;

  void run_pcl(const Points3f& centres, float radius_m) {
    const auto cloud = std::make_shared<pcl::PointCloud<pcl::PointXYZ>>();
    for (const cv::Point3f& centre : centres) cloud->emplace_back(centre.x, centre.y, centre.z);
    pcl::NormalEstimationOMP<pcl::PointXYZ, pcl::Normal> estimation(std::thread::hardware_concurrency());
    estimation.setInputCloud(cloud);
    estimation.setRadiusSearch(radius_m);
    pcl::PointCloud<pcl::Normal> normals;
    pcl_seconds += seconds_for([&] { estimation.compute(normals); });

    const Neighbourhoods near(centres, radius_m, Neighbourhoods::Keep::spreads);
    for (int point = 0; point < std::ssize(centres); ++point) {
      // Only a surface has a normal to agree on.
      if (near.spread(point).planar() < 0.1F) continue;
      const pcl::Normal& theirs = normals[point];
      ++compared;
      agreeing +=
          std::abs(near.spread(point).normal.dot({theirs.normal_x, theirs.normal_y, theirs.normal_z})) > 0.9998F;
    }
  }
};

}  // namespace

int main(int argc, char** argv) try {
  rsmap::Database database(":memory:");
  ImportJob job{database};
  Tally tally;
  for (const char* path : std::span(argv + 1, argc - 1)) {
    const Cloud cloud = read_cloud(path, job);
    std::optional<VoxelCloud> voxels;
    tally.rsmap_seconds += seconds_for([&] { voxels.emplace(cloud.points, outdoor_voxel_m); });
    for (const VoxelCloud::Scale scale : VoxelCloud::scales) {
      tally.run_pcl(voxels->centres(scale), VoxelCloud::reach * voxels->voxel_m() * static_cast<float>(1 << scale));
    }
  }
  fmt::print("{{\"features_seconds\": {:.3f}, \"pcl_normals_seconds\": {:.3f}, \"normals_agreeing\": {:.4f}}}\n",
             tally.rsmap_seconds, tally.pcl_seconds, tally.agreeing / tally.compared);
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
