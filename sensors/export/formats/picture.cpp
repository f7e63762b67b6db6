#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "export/colours.hpp"
#include "export/formats/formats.hpp"
#include "grid/codecs.hpp"

namespace rsmap::sensors {
namespace {

constexpr int font = cv::FONT_HERSHEY_SIMPLEX;
constexpr double font_size = 0.42;
constexpr int legend_height = 34;

cv::Vec3b bgr(int colour) {
  return {static_cast<uchar>(colour), static_cast<uchar>(colour >> 8), static_cast<uchar>(colour >> 16)};
}

int text_width(const std::string& text) { return cv::getTextSize(text, font, font_size, 1, nullptr).width; }

/// The scene's window of the grid, enlarged until its rooms can hold their names.
class Canvas {
 public:
  explicit Canvas(const Scene& scene) : scene_(scene) {
    const double longest = std::max(scene.window.width, scene.window.height);
    zoom_ = std::clamp((scene.is_outdoor ? 12 : 28) * scene.grid.resolution_m, 700 / longest, 5000 / longest);

    const cv::Mat1b grid = scene.grid.cells(scene.window);
    cv::Mat3b cells(grid.size(), bgr(colours::paper));
    cells.setTo(bgr(colours::floor), grid == free_cell);
    for (const auto& [id, place] : scene.places) {
      if (place.box.empty()) continue;
      cells(place.box - scene.window.tl()).setTo(bgr(place.colour), scene.labels(place.box) == static_cast<int>(id));
    }
    cells.setTo(bgr(colours::faint_ink), grid == faint_cell);
    cells.setTo(bgr(colours::ink), grid == occupied_cell);
    cv::resize(cells, image, {}, zoom_, zoom_, zoom_ < 3 ? cv::INTER_AREA : cv::INTER_NEAREST);
  }

  [[nodiscard]] double pixels_per_m() const { return zoom_ / scene_.grid.resolution_m; }

  void line(const std::pair<cv::Point2d, cv::Point2d>& ends_m, int colour, int thickness) {
    cv::line(image, at(ends_m.first), at(ends_m.second), bgr(colour), thickness, cv::LINE_AA);
  }

  void dot(cv::Point2d position_m, int colour) {
    cv::circle(image, at(position_m), 4, bgr(colour), cv::FILLED, cv::LINE_AA);
  }

  void shape(const Polygons& outline, int colour) {
    std::vector<std::vector<cv::Point>> rings;
    cv::Rect box;
    for (const std::vector<Ring>& polygon : outline) {
      for (const Ring& ring : polygon) {
        std::vector<cv::Point>& corners = rings.emplace_back();
        for (const cv::Point2d corner : ring) corners.push_back(at(corner));
        box |= cv::boundingRect(corners);
      }
    }
    box &= cv::Rect({}, image.size());
    if (box.empty()) return;
    cv::Mat3b filled = image(box).clone();
    cv::fillPoly(filled, rings, bgr(colour), cv::LINE_8, 0, -box.tl());
    cv::addWeighted(filled, outline_opacity, image(box), 1 - outline_opacity, 0, image(box));
    // What is only a few pixels wide would be overlooked.
    cv::polylines(image, rings, true, bgr(colour), box.area() < 64 ? 3 : 1, cv::LINE_AA);
  }

  /// It is left out if it would cover one that was written before, unless it `must` be shown.
  void write(const std::string& text, cv::Point2d position_m, int rise, bool must) {
    const cv::Point start = at(position_m) - cv::Point(text_width(text) / 2, rise);
    const cv::Rect box(start.x, start.y - 10, text_width(text), 12);
    if (!must && std::ranges::any_of(written_, [&](cv::Rect other) { return !(box & other).empty(); })) return;
    written_.push_back(box);
    cv::putText(image, text, start, font, font_size, bgr(colours::floor), 3, cv::LINE_AA);
    cv::putText(image, text, start, font, font_size, bgr(colours::ink), 1, cv::LINE_AA);
  }

  cv::Mat3b image;

 private:
  [[nodiscard]] cv::Point at(cv::Point2d position_m) const {
    return (scene_.grid.to_pixel(position_m) - cv::Point2d(scene_.window.tl()) + cv::Point2d(0.5, 0.5)) * zoom_;
  }

  const Scene& scene_;
  double zoom_;
  std::vector<cv::Rect> written_;
};

void add_legend(cv::Mat3b& image, const std::vector<LegendEntry>& legend) {
  const auto advance = [](const LegendEntry& entry) { return entry.size.width + text_width(entry.name) + 24; };
  int width = 12;
  for (const LegendEntry& entry : legend) width += advance(entry);
  cv::copyMakeBorder(image, image, 0, legend_height, 0, std::max(0, width - image.cols), cv::BORDER_CONSTANT,
                     bgr(colours::floor));
  cv::Point pen(12, image.rows - legend_height / 2);
  for (const LegendEntry& entry : legend) {
    cv::rectangle(image, {pen - cv::Point(0, entry.size.height / 2), entry.size}, bgr(entry.colour), cv::FILLED);
    cv::putText(image, entry.name, pen + cv::Point(entry.size.width + 6, 4), font, font_size, bgr(colours::ink), 1,
                cv::LINE_AA);
    pen.x += advance(entry);
  }
}

}  // namespace

std::string picture_png(const Scene& scene, const RouteGraph& routes) {
  Canvas canvas(scene);
  const std::vector<const SceneObject*> objects = objects_to_draw(scene);
  for (const SceneObject* object : objects) {
    if (!object->outline.empty()) {
      canvas.shape(object->outline, object->colour);
    } else if (object->width_m && object->yaw) {
      canvas.line(ends_of(*object, *object->width_m, *object->yaw), object->colour, object->type == "wall" ? 1 : 2);
    } else {
      canvas.dot(object->position_m, object->colour);
    }
  }
  for (const SceneTrack& track : scene.tracks) {
    for (const auto& ends : arrow_of(track, 9 / canvas.pixels_per_m())) canvas.line(ends, colours::track, 2);
  }
  for (const Leg& leg : routes.legs) {
    canvas.line({routes.waypoints[leg.from].position_m, routes.waypoints[leg.to].position_m}, colours::route, 1);
  }
  for (const SceneConnector& way : scene.connectors) {
    canvas.dot(way.position_m, connector_colour(way.type));
    if (way.yaw) canvas.line(ends_of(way, way.width_m, *way.yaw), connector_colour(way.type), 2);
  }
  for (const auto& [id, place] : scene.places) {
    // Outdoors, most places are scraps that their colour explains.
    if (scene.is_outdoor && place.type != "street" && !place.name) continue;
    canvas.dot(place.position_m, colours::route);
    canvas.write(place.title(), place.position_m, 9, true);
  }
  for (const SceneObject* object : objects) {
    if (needs_caption(*object)) canvas.write(object->name.value_or(object->type), object->position_m, -16, false);
  }
  add_legend(canvas.image, legend_of(scene, canvas.pixels_per_m()));
  return encode_png(canvas.image);
}

}  // namespace rsmap::sensors
