#include "vision/cameras/appearance.hpp"

#include <fmt/format.h>

#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>
#include <span>

namespace rsmap::sensors {
namespace {

constexpr int hues = 12;
constexpr int greys = 4;
constexpr int directions = 4;
constexpr int scales = 3;
/// The side of the patch for SIFT and Haar, as far as the limits in pixels allow.
constexpr double patch_m = 0.6;

/// A pixel is shared between the two nearest hues and the two nearest greys, so that no bin has a sharp edge.
void add_colour(const cv::Vec3b& hsv, std::vector<float>& histogram) {
  const float value = hsv[2] / 255.0F;
  const float vivid = std::clamp((hsv[1] / 255.0F - 0.1F) / 0.3F, 0.0F, 1.0F) * std::min(value / 0.2F, 1.0F);
  const float hue = hsv[0] / 256.0F * hues;
  const int lower_hue = static_cast<int>(hue);
  histogram[lower_hue] += vivid * (1 - (hue - lower_hue));
  histogram[(lower_hue + 1) % hues] += vivid * (hue - lower_hue);
  const float grey = value * (greys - 1);
  const int lower_grey = std::min(static_cast<int>(grey), greys - 2);
  histogram[hues + lower_grey] += (1 - vivid) * (1 - (grey - lower_grey));
  histogram[hues + lower_grey + 1] += (1 - vivid) * (grey - lower_grey);
}

/// A steerable pyramid of first derivatives: the local energy across, aslant, down and aslant again, fine to coarse.
std::vector<cv::Mat1f> oriented_energies(const cv::Mat1b& grey) {
  std::vector<cv::Mat1f> energies;
  cv::Mat1f level = grey;
  for (int scale = 0; scale < scales; ++scale) {
    cv::Mat1f across;
    cv::Mat1f down;
    cv::Scharr(level, across, CV_32F, 1, 0, 1.0 / 32);
    cv::Scharr(level, down, CV_32F, 0, 1, 1.0 / 32);
    for (int direction = 0; direction < directions; ++direction) {
      const double angle = CV_PI * direction / directions;
      const cv::Mat1f steered = across * std::cos(angle) + down * std::sin(angle);
      cv::blur(cv::abs(steered), energies.emplace_back(), {5, 5});
    }
    cv::pyrDown(level, level);
  }
  return energies;
}

/// Edges and bars both ways, and a chequer: each the difference of two means, over the patch's own.
void haar_contrasts(const cv::Mat1d& integral, cv::Point middle, int side, float* contrasts) {
  const int unit = std::max(1, side / 6);
  const auto mean = [&](int left, int top, int right, int bottom) {
    const auto column = [&](int units) { return std::clamp(middle.x + units * unit, 0, integral.cols - 1); };
    const auto row = [&](int units) { return std::clamp(middle.y + units * unit, 0, integral.rows - 1); };
    const auto [x1, x2, y1, y2] = std::tuple(column(left), column(right), row(top), row(bottom));
    const int area = (x2 - x1) * (y2 - y1);
    return area == 0 ? NAN : (integral(y2, x2) - integral(y1, x2) - integral(y2, x1) + integral(y1, x1)) / area;
  };
  const double whole = mean(-3, -3, 3, 3);
  for (const double difference :
       {mean(0, -3, 3, 3) - mean(-3, -3, 0, 3), mean(-3, 0, 3, 3) - mean(-3, -3, 3, 0), mean(-1, -3, 1, 3) - whole,
        mean(-3, -1, 3, 1) - whole, (mean(-3, -3, 0, 0) + mean(0, 0, 3, 3)) / 2 - whole}) {
    *contrasts++ = std::isnan(difference) ? 0 : difference / (whole + 20);
  }
}

/// The middle of a bent or broken shape may lie off it, so this is the point nearest to the mean.
const SeenPoint& middle_of(std::span<const SeenPoint> points) {
  cv::Point2d mean;
  for (const SeenPoint& point : points) mean += cv::Point2d(point.pixel) / static_cast<double>(points.size());
  return *std::ranges::min_element(points, {},
                                   [&](const SeenPoint& one) { return cv::norm(cv::Point2d(one.pixel) - mean); });
}

}  // namespace

void Appearance::merge(const Appearance& other) {
  if (frames == 0) std::tie(frame_id, middle) = std::pair(other.frame_id, other.middle);
  frames += other.frames;
  pixels += other.pixels;
  const float share = static_cast<float>(other.pixels) / pixels;
  for (const auto part :
       {&Appearance::mean, &Appearance::colours, &Appearance::texture, &Appearance::sift, &Appearance::haar}) {
    for (size_t i = 0; i < (this->*part).size(); ++i)
      (this->*part)[i] += share * ((other.*part).at(i) - (this->*part)[i]);
  }
}

Appearances appearances_in(const cv::Mat3b& image, const std::vector<SeenPoint>& seen, double focal_length_px) {
  if (seen.empty()) return {};
  cv::Mat3b hsv;
  cv::Mat1b grey;
  cv::Mat1d integral;
  cv::cvtColor(image, hsv, cv::COLOR_BGR2HSV_FULL);
  cv::cvtColor(image, grey, cv::COLOR_BGR2GRAY);
  cv::integral(grey, integral, CV_64F);
  const std::vector<cv::Mat1f> energies = oriented_energies(grey);

  Appearances found;
  std::vector<cv::KeyPoint> patches;
  for (auto first = seen.begin(), end = first; first != seen.end(); first = end) {
    end = std::ranges::upper_bound(seen, first->primitive_id, {}, &SeenPoint::primitive_id);
    const std::span<const SeenPoint> points(&*first, end - first);
    const SeenPoint& middle = middle_of(points);
    Appearance& look = found[first->primitive_id] = {.frames = 1, .pixels = std::ssize(points), .middle = middle.pixel};
    for (const SeenPoint& point : points) {
      const cv::Point at = point.pixel;
      for (int channel = 0; channel < 3; ++channel) look.mean[channel] += image(at)[2 - channel];
      add_colour(hsv(at), look.colours);
      for (size_t i = 0; i < energies.size(); ++i)
        look.texture[i] += energies[i](at.y >> i / directions, at.x >> i / directions);
    }
    for (float& sum : look.mean) sum /= look.pixels;
    for (float& sum : look.colours) sum /= look.pixels;
    for (float& sum : look.texture) sum = std::log1p(sum / look.pixels);
    const int side = cvRound(std::clamp(patch_m * focal_length_px / middle.depth_m, 12.0, 36.0));
    haar_contrasts(integral, middle.pixel, side, look.haar.data());
    haar_contrasts(integral, middle.pixel, 3 * side, &look.haar[5]);
    // SIFT's window is six times its key point's size.
    patches.emplace_back(middle.pixel, side / 6.0F, 0);
  }

  cv::Mat1f descriptors;
  cv::SIFT::create()->compute(grey, patches, descriptors);
  int row = 0;
  for (auto& entry : found) entry.second.sift = cv::Mat1f(descriptors.row(row++) / 512);
  return found;
}

void store_appearances(Database& database, std::int64_t map_id, Appearances& appearances) {
  Statement old = database.prepare(
      "SELECT frames, pixels, frame_id, u, v, red, green, blue, colours, texture, sift, haar, type FROM appearance "
      "WHERE primitive_id = ?");
  Statement insert =
      database.prepare("REPLACE INTO appearance VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (auto& [id, look] : appearances) {
    Value type;
    if (old.with(id).step()) {
      const auto floats = [&](int column) { return old.get<std::vector<float>>(column); };
      Appearance both{old.get<int>(0),
                      old.integer(1),
                      old.integer(2),
                      {old.get<float>(3), old.get<float>(4)},
                      {old.get<float>(5), old.get<float>(6), old.get<float>(7)},
                      floats(8),
                      floats(9),
                      floats(10),
                      floats(11)};
      both.merge(look);
      look = both;
      type = old.value(12);
      old.reset();
    }
    insert
        .with(id, map_id, type, look.frames, look.pixels, look.frame_id, look.middle.x, look.middle.y, look.mean[0],
              look.mean[1], look.mean[2], look.colours, fmt::format("[{:.4f}]", fmt::join(look.colours, ",")),
              look.texture, look.sift, look.haar)
        .finish();
  }
}

}  // namespace rsmap::sensors
