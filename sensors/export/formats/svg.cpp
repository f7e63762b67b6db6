#include <fmt/core.h>

#include "export/colours.hpp"
#include "export/formats/drawing.hpp"
#include "export/formats/formats.hpp"

namespace rsmap::sensors {

std::string svg_file(const Scene& scene, const RouteGraph& routes) {
  constexpr double legend_height = 36;
  constexpr double letter_width = 7.5;
  const Drawing drawing = draw_scene(scene, routes);
  std::string legend;
  double pen = 12;
  for (const LegendEntry& entry : legend_of(scene, drawing.units_per_m)) {
    legend += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="{}"/><text x="{}" y="4">{}</text>)", pen,
                          -entry.size.height / 2.0, entry.size.width, entry.size.height, css_colour(entry.colour),
                          pen + entry.size.width + 6, markup_text(entry.name));
    pen += entry.size.width + letter_width * static_cast<double>(entry.name.size()) + 24;
  }
  return fmt::format(R"svg(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<title>{2}</title>
<rect width="{0}" height="{1}" fill="{3}"/>
{4}<g id="legend" transform="translate(0 {5:.1f})" font-family="sans-serif" font-size="12" fill="{6}">{7}</g>
</svg>
)svg",
                     std::ceil(std::max(drawing.size.width, pen)), std::ceil(drawing.size.height + legend_height),
                     markup_text(scene.name), css_colour(colours::paper), drawing.layers,
                     drawing.size.height + legend_height / 2, css_colour(colours::ink), legend);
}

}  // namespace rsmap::sensors
