#include "export/formats/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "landmarks/files.hpp"

namespace rsmap::sensors {
namespace {

constexpr int panel_size = 130;
constexpr int caption_height = 38;
constexpr int gap = 6;
constexpr int card_width = 3 * (panel_size + gap) + 2 * gap;
constexpr int card_height = caption_height + panel_size + 2 * gap;
constexpr int cards_across = 3;

struct Blot {
  int bin;
  double weight;
  cv::Vec3d mean;
  cv::Matx33d covariance;
};

/// The heaviest come last, and so lie on top.
std::vector<Blot> blots_of(Database& database, std::int64_t landmark_id) {
  Statement rows = database.prepare(R"(
    SELECT number.value FROM terrain_landmark l, json_each(spatiogram_json(spatiogram)) gaussian,
                             json_each(gaussian.value) number
    WHERE l.id = ? ORDER BY gaussian.value ->> 4, gaussian.key, number.key)");
  std::vector<double> n;
  std::vector<Blot> blots;
  for (rows.with(landmark_id); rows.step();) {
    n.push_back(rows.real(0));
    if (n.size() < 11) continue;
    blots.push_back({cvRound(n[0]), n[4], {n[1], n[2], n[3]}, {n[5], n[6], n[7], n[6], n[8], n[9], n[7], n[9], n[10]}});
    n.clear();
  }
  return blots;
}

/// The middle of a bin of queries/landmarks.sql, whose pairs of digits are the levels of Y, g and r.
int colour_of(int bin) {
  const auto share = [](int level) { return std::max((level - 0.67) / 16, 0.0); };
  const double red = share(bin % 100);
  const double green = share(bin / 100 % 100);
  const cv::Vec3d shares(red, green, std::max(1 - red - green, 0.0));
  const int level = bin / 10000;
  const double brightness = 16 * (std::exp2(2 * level) - 1) + 16;
  cv::Vec3d colour = shares * (brightness / shares.dot({0.299, 0.587, 0.114}));
  colour *= std::min(255 / cv::norm(colour, cv::NORM_INF), 1.0);
  return (cvRound(colour[0]) << 16) + (cvRound(colour[1]) << 8) + cvRound(colour[2]);
}

/// The projection on two axes of a cube of side `span_m` about `centre`.
std::string panel(const std::vector<Blot>& blots, int across, int up, const cv::Vec3d& centre, double span_m) {
  const double scale = panel_size / span_m;
  std::string svg = fmt::format(R"(<rect width="{0}" height="{0}" fill="#eee"/>)", panel_size);
  for (const Blot& blot : blots) {
    const cv::Matx33d& c = blot.covariance;
    const double middle = (c(across, across) + c(up, up)) / 2;
    const double stretch = std::hypot(c(across, across) - middle, c(across, up));
    svg += fmt::format(
        R"svg(<ellipse transform="translate({:.1f} {:.1f}) rotate({:.0f})" rx="{:.1f}" ry="{:.1f}" fill="{}" opacity="{:.2f}"/>)svg",
        panel_size * 0.5 + scale * (blot.mean - centre)[across], panel_size * 0.5 - scale * (blot.mean - centre)[up],
        -std::atan2(c(across, up), c(across, across) - middle) * 90 / CV_PI, scale * std::sqrt(middle + stretch),
        scale * std::sqrt(middle - stretch), css_colour(colour_of(blot.bin)),
        std::min(3 * std::sqrt(blot.weight), 0.9));
  }
  return svg + fmt::format(R"(<text x="4" y="13" fill="#666">{}{}</text>)", "XYZ"[across], "XYZ"[up]);
}

}  // namespace

std::string spatiograms_svg(Database& database, std::int64_t map_id) {
  require_landmarks(database, map_id);
  const auto landmarks = database.query<std::int64_t, double, double, double, double, std::string>(
      "SELECT id, x, y, width_m, height_m, ifnull(', ' || category, '') FROM terrain_landmark WHERE map_id = ? "
      "ORDER BY id",
      map_id);
  std::string cards;
  int count = 0;
  for (const auto& [id, x, y, width_m, height_m, category] : landmarks) {
    const double span_m = 1.25 * std::max(width_m, height_m);
    cards += fmt::format(R"svg(<g id="landmark-{0}" transform="translate({1} {2})"><text y="16" font-weight="bold">)svg"
                         R"(Landmark {0}{3}</text><text y="31">at {4:.2f}, {5:.2f}; each square is {6:.2f} m</text>)",
                         id, 2 * gap + count % cards_across * card_width, count / cards_across * card_height,
                         markup_text(category), x, y, span_m);
    const std::vector<Blot> blots = blots_of(database, id);
    for (int left = 0; const auto& [across, up] : {std::pair(0, 1), {0, 2}, {1, 2}}) {
      cards += fmt::format(R"(<svg x="{0}" y="{1}" width="{2}" height="{2}">{3}</svg>)", left, caption_height,
                           panel_size, panel(blots, across, up, {0, 0, height_m / 2}, span_m));
      left += panel_size + gap;
    }
    cards += "</g>\n";
    ++count;
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" font-family="sans-serif" font-size="12">)"
      R"(<rect width="{0}" height="{1}" fill="white"/>)"
      "\n{2}</svg>\n",
      gap + std::min(count, cards_across) * card_width, (count + cards_across - 1) / cards_across * card_height, cards);
}

}  // namespace rsmap::sensors
