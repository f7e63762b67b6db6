#include <fmt/core.h>
#include <yaml-cpp/emitter.h>

#include "export/formats/formats.hpp"
#include "grid/codecs.hpp"

namespace rsmap::sensors {

std::string labels_png(const Scene& scene) {
  if (!scene.places.empty() && scene.places.rbegin()->first > 65535) {
    throw Error("this database's place ids have outgrown the 16 bits of a label image: map into a new database");
  }
  cv::Mat1w labels;
  scene.labels.convertTo(labels, CV_16U);
  return encode_png(labels);
}

std::string mask_pgm(const Scene& scene) { return encode_pgm(scene.labels <= 0); }

std::string mask_yaml(const Scene& scene, const std::string& image_name) {
  YAML::Emitter image;
  image << YAML::DoubleQuoted << image_name;
  const OccupancyGrid& grid = scene.grid;
  // YAML 1.1 takes 1e-05 for text, so the numbers have no exponent.
  return fmt::format(
      "{}\nimage: {}\nmode: trinary\nresolution: {:.9f}\norigin: [{:.9f}, {:.9f}, {:.9f}]\nnegate: 0\n"
      "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
      mask_heading, image.c_str(), grid.resolution_m, grid.origin_m.x, grid.origin_m.y, grid.origin_yaw);
}

}  // namespace rsmap::sensors
