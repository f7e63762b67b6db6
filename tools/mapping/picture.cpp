#include "picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>

#include "routes.hpp"

namespace rsmap::mapping {
namespace {

// Colours are blue, green, red.
const cv::Vec3b paper(238, 238, 238);
const cv::Vec3b white(255, 255, 255);
const cv::Vec3b ink(45, 40, 40);
const cv::Vec3b faint_ink(110, 105, 105);
const cv::Vec3b graph_colour(140, 90, 50);
const cv::Vec3b door_colour(40, 40, 215);
const cv::Vec3b opening_colour(160, 60, 150);
const std::vector<cv::Vec3b> hallway_colours{{150, 228, 255}, {125, 200, 250}, {185, 242, 250}};
const std::vector<cv::Vec3b> room_colours{{240, 208, 165}, {185, 228, 178}, {235, 195, 212}, {218, 228, 160},
                                          {212, 198, 245}, {250, 200, 190}, {170, 230, 210}};
constexpr int font = cv::FONT_HERSHEY_SIMPLEX;
constexpr double font_size = 0.42;
constexpr int legend_height = 34;
constexpr int legend_width = 560;

struct Place {
  std::string type;
  cv::Point2d position_m;
  cv::Vec3b colour;
};

std::map<int, Place> read_places(Database& database, std::int64_t map_id) {
  std::map<int, Place> places;
  Statement rows = database.prepare("SELECT id, type, x, y FROM inferred_place WHERE map_id = ?");
  for (rows.with(map_id); rows.step();) {
    places[static_cast<int>(rows.integer(0))] = {rows.text(1), {rows.real(2), rows.real(3)}};
  }
  return places;
}

/// Gives each place, in turn, the colour of its type that its neighbours use least.
void choose_colours(Database& database, std::int64_t map_id, std::map<int, Place>& places) {
  Statement pairs = database.prepare(
      "SELECT DISTINCT a.place_id, b.place_id FROM primitive a JOIN shared_wall ON region1 = a.id "
      "JOIN primitive b ON b.id = region2 WHERE a.map_id = ? AND a.place_id <> b.place_id");
  std::map<int, std::vector<int>> neighbours;
  for (pairs.with(map_id); pairs.step();) {
    for (const int side : {0, 1})
      neighbours[static_cast<int>(pairs.integer(side))].push_back(static_cast<int>(pairs.integer(1 - side)));
  }
  size_t turn = 0;
  for (auto& [id, place] : places) {
    std::vector<cv::Vec3b> palette = place.type == "hallway" ? hallway_colours : room_colours;
    std::rotate(palette.begin(), palette.begin() + static_cast<int>(turn++ % palette.size()), palette.end());
    const std::vector<int>& near = neighbours[id];
    place.colour = *std::ranges::min_element(palette, {}, [&](const cv::Vec3b& colour) {
      return std::ranges::count_if(
          near, [&](int other) { return places.contains(other) && places.at(other).colour == colour; });
    });
  }
}

/// The mapped part of the grid, enlarged until its rooms can hold their names.
class Canvas {
 public:
  Canvas(const sensors::OccupancyGrid& grid, const cv::Mat1i& labels, const std::map<int, Place>& places)
      : grid_(grid) {
    const int margin = cvCeil(1 / grid.resolution_m);
    window_ = cv::boundingRect(cv::countNonZero(labels) > 0 ? labels > 0 : grid.cells == sensors::free_cell);
    window_ = (window_ - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) & cv::Rect({}, labels.size());
    const double longest = std::max(window_.width, window_.height);
    zoom_ = std::clamp(28 * grid.resolution_m, 700 / longest, 5000 / longest);

    cv::Mat3b cells(window_.size(), paper);
    cells.setTo(white, grid.cells(window_) == sensors::free_cell);
    for (int y = 0; y < cells.rows; ++y) {
      for (int x = 0; x < cells.cols; ++x) {
        const auto place = places.find(labels(window_.y + y, window_.x + x));
        if (place != places.end()) cells(y, x) = place->second.colour;
      }
    }
    cells.setTo(faint_ink, grid.cells(window_) == sensors::faint_cell);
    cells.setTo(ink, grid.cells(window_) == sensors::occupied_cell);
    cv::resize(cells, image, {}, zoom_, zoom_, zoom_ < 3 ? cv::INTER_AREA : cv::INTER_NEAREST);
  }

  [[nodiscard]] cv::Point at(cv::Point2d position_m) const {
    return (grid_.to_pixel(position_m) - cv::Point2d(window_.tl()) + cv::Point2d(0.5, 0.5)) * zoom_;
  }
  [[nodiscard]] double pixels_per_m() const { return zoom_ / grid_.resolution_m; }

  cv::Mat3b image;

 private:
  const sensors::OccupancyGrid& grid_;
  cv::Rect window_;
  double zoom_;
};

void draw_connectors(Canvas& canvas, Database& database, std::int64_t map_id) {
  for (const auto& [from, to] : routes_to_connectors(database, map_id)) {
    cv::line(canvas.image, canvas.at(from), canvas.at(to), graph_colour, 1, cv::LINE_AA);
  }
  Statement rows = database.prepare(
      "SELECT c.type, c.x, c.y, c.width_m, o.yaw FROM connector c "
      "LEFT JOIN object o ON o.id = c.object_id WHERE c.map_id = ?");
  for (rows.with(map_id); rows.step();) {
    const cv::Point2d middle(rows.real(1), rows.real(2));
    const cv::Vec3b colour = rows.text(0) == "door" ? door_colour : opening_colour;
    cv::circle(canvas.image, canvas.at(middle), 4, colour, cv::FILLED, cv::LINE_AA);
    if (rows.is_null(4)) continue;
    const cv::Point2d half = sensors::OccupancyGrid::rotated({rows.real(3) / 2, 0}, rows.real(4));
    cv::line(canvas.image, canvas.at(middle - half), canvas.at(middle + half), colour, 2, cv::LINE_AA);
  }
}

void draw_name(cv::Mat3b& image, cv::Point node, const std::string& name) {
  cv::circle(image, node, 4, graph_colour, cv::FILLED, cv::LINE_AA);
  const cv::Point start = node - cv::Point(cv::getTextSize(name, font, font_size, 1, nullptr).width / 2, 9);
  cv::putText(image, name, start, font, font_size, white, 3, cv::LINE_AA);
  cv::putText(image, name, start, font, font_size, ink, 1, cv::LINE_AA);
}

void add_legend(cv::Mat3b& image, double pixels_per_m) {
  cv::copyMakeBorder(image, image, 0, legend_height, 0, std::max(0, legend_width - image.cols), cv::BORDER_CONSTANT,
                     white);
  cv::Point pen(12, image.rows - legend_height / 2);
  const auto entry = [&](const std::string& name, const cv::Vec3b& colour, cv::Size swatch) {
    cv::rectangle(image, {pen - cv::Point(0, swatch.height / 2), swatch}, colour, cv::FILLED);
    cv::putText(image, name, pen + cv::Point(swatch.width + 6, 4), font, font_size, ink, 1, cv::LINE_AA);
    pen.x += swatch.width + cv::getTextSize(name, font, font_size, 1, nullptr).width + 24;
  };
  entry("room", room_colours[0], {14, 14});
  entry("hallway", hallway_colours[0], {14, 14});
  entry("door", door_colour, {14, 4});
  entry("opening", opening_colour, {7, 7});
  entry("graph", graph_colour, {14, 1});
  const double bar_m = std::pow(10, std::floor(std::log10(100 / pixels_per_m)));
  entry(fmt::format("{:g} m", bar_m), ink, {cvRound(bar_m * pixels_per_m), 3});
}

}  // namespace

cv::Mat3b draw_picture(Database& database, std::int64_t map_id, const sensors::OccupancyGrid& grid,
                       const cv::Mat1i& places) {
  std::map<int, Place> known = read_places(database, map_id);
  choose_colours(database, map_id, known);
  Canvas canvas(grid, places, known);
  draw_connectors(canvas, database, map_id);
  for (const auto& [id, place] : known) {
    draw_name(canvas.image, canvas.at(place.position_m), fmt::format("{} {}", place.type, id));
  }
  add_legend(canvas.image, canvas.pixels_per_m());
  return canvas.image;
}

}  // namespace rsmap::mapping
