#include "streets/georeference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>
#include <rsmap/error.hpp>
#include <sstream>

#include "grid/occupancy_grid.hpp"

namespace rsmap::sensors {
namespace {

constexpr double degree = std::numbers::pi / 180;

bool is_on_earth(cv::Point2d degrees) { return std::abs(degrees.x) <= 180 && std::abs(degrees.y) <= 90; }

/// Metres east of the meridian and north of the equator on WGS 84, by Krüger's series. It is good to a millimetre.
cv::Point2d transverse_mercator(double degrees_east, double degrees_north) {
  constexpr double flattening = 1 / 298.257223563;
  constexpr double n = flattening / (2 - flattening);
  constexpr double radius_m = 6378137 / (1 + n) * (1 + n * n / 4 + n * n * n * n / 64);
  constexpr std::array terms{n / 2 - 2 * n * n / 3 + 5 * n * n * n / 16, 13 * n * n / 48 - 3 * n * n * n / 5,
                             61 * n * n * n / 240};
  const double eccentricity = std::sqrt(flattening * (2 - flattening));
  const double sine = std::sin(degrees_north * degree);
  const double tangent = std::sinh(std::atanh(sine) - eccentricity * std::atanh(eccentricity * sine));
  const std::complex on_sphere(std::atan2(tangent, std::cos(degrees_east * degree)),
                               std::atanh(std::sin(degrees_east * degree) / std::hypot(1, tangent)));
  std::complex sum = on_sphere;
  for (size_t term = 0; term < terms.size(); ++term) sum += terms[term] * std::sin(2.0 * (term + 1) * on_sphere);
  return {radius_m * sum.imag(), radius_m * sum.real()};
}

}  // namespace

Georeference::Georeference(std::string text) {
  const Error refusal(fmt::format(
      "georeference = '{}' is not 'LONGITUDE,LATITUDE[,YAW]' in degrees, a UTM zone such as 'utm32n', or 'metres'",
      text));
  for (char& letter : text) letter = letter == ',' ? ' ' : static_cast<char>(std::tolower(static_cast<uchar>(letter)));
  if (text == "metres" || text == "meters") return;
  const bool is_utm = text.starts_with("utm");
  std::istringstream words(text.substr(is_utm ? 3 : 0));
  words.imbue(std::locale::classic());
  const auto is_finished = [&] { return words.eof() || (words >> std::ws).eof(); };
  if (is_utm) {
    int zone = 0;
    char half = 0;
    if (!(words >> zone >> half) || zone < 1 || zone > 60 || (half != 'n' && half != 's')) throw Error(refusal);
    meridian_degrees_ = 6 * zone - 183;
    scale_ = 0.9996;
    shift_m_ = {500'000, half == 's' ? 10'000'000.0 : 0.0};
  } else {
    cv::Point2d origin;
    if (!(words >> origin.x >> origin.y) || !is_on_earth(origin) || (!is_finished() && !(words >> yaw_))) {
      throw Error(refusal);
    }
    meridian_degrees_ = origin.x;
    shift_m_ = -transverse_mercator(0, origin.y);
    yaw_ *= degree;
  }
  if (!is_finished()) throw Error(refusal);
}

std::optional<cv::Point2d> Georeference::to_map(cv::Point2d position) const {
  if (!meridian_degrees_) return position;
  if (!is_on_earth(position)) {
    throw Error(
        fmt::format("[{}, {}] is no longitude and latitude: for metres in the map's frame, set georeference to "
                    "'metres'",
                    position.x, position.y));
  }
  const double degrees_east = std::remainder(position.x - *meridian_degrees_, 360);
  if (std::abs(degrees_east) > 60) return {};
  return OccupancyGrid::rotated(scale_ * transverse_mercator(degrees_east, position.y) + shift_m_, -yaw_);
}

}  // namespace rsmap::sensors
