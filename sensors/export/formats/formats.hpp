#pragma once

#include "export/routes/routes.hpp"

// Each of these gives the bytes of a file.
namespace rsmap::sensors {

/// A PNG of the places in colour with their names, the doors, and the routes between them.
std::string picture_png(const Scene& scene, const RouteGraph& routes);
/// Each cell's place id in 16 bits.
std::string labels_png(const Scene& scene);

/// Black where a chosen place is, and white elsewhere.
std::string mask_pgm(const Scene& scene);
std::string mask_yaml(const Scene& scene, const std::string& image_name);
/// The first line of a mask's YAML file.
constexpr std::string_view mask_heading = "# A mask from rsmap: the chosen places are black.";

std::string route_geojson(const Scene& scene, const RouteGraph& routes);
std::string spark_dsg_json(const Scene& scene, const RouteGraph& routes);
std::string svg_file(const Scene& scene, const RouteGraph& routes);
std::string html_page(Database& database, const Scene& scene, const RouteGraph& routes);

}  // namespace rsmap::sensors
