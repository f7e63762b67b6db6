#pragma once

#include "export/scene.hpp"

// The colours of every drawing, as 0xRRGGBB.
namespace rsmap::sensors {

namespace colours {
constexpr int paper = 0xeeeeee;
constexpr int floor = 0xffffff;
constexpr int ink = 0x28282d;
constexpr int faint_ink = 0x69696e;
constexpr int route = 0x325a8c;
constexpr int door = 0xd72828;
constexpr int opening = 0x963ca0;
constexpr int object = 0x0b7a75;
constexpr int junction = 0xe07800;
constexpr int track = 0xd6247f;
}  // namespace colours

int connector_colour(const std::string& type);
/// Well-known types have colours of their own, and so do those that are too many to write beside each.
void colour_objects(Scene& scene);
/// How much of what lies beneath an object's outline it hides.
constexpr double outline_opacity = 0.6;
/// Whether drawings write its name beside it: if it has one, or the legend does not tell its type.
bool needs_caption(const SceneObject& object);
/// Those that no connector stands for, the longest first, so that none hides a smaller one.
std::vector<const SceneObject*> objects_to_draw(const Scene& scene);

/// Gives each place, in turn, the colour of its type that its neighbours use least.
void choose_colours(Database& database, Scene& scene);

struct LegendEntry {
  std::string name;
  int colour;
  /// Of its swatch, in pixels.
  cv::Size size;
};

/// What the scene holds, and then a bar that shows the scale.
std::vector<LegendEntry> legend_of(const Scene& scene, double pixels_per_m);

}  // namespace rsmap::sensors
