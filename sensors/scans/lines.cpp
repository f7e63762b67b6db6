#include <algorithm>

#include "scans/profile.hpp"
#include "scans/shapes.hpp"

namespace rsmap::sensors {
namespace {

constexpr double bin_m = 0.05;
/// So many empty bins break a line.
constexpr size_t gap_bins = 6;
constexpr double least_length_m = 0.15;
constexpr int least_echoes = 6;

/// A surface's echoes, sorted into bins along it.
class Profile {
 public:
  Profile(Surface& surface, const Claims& claims) : surface_(surface), bins_(bin_of(surface.left) + 1) {
    std::ranges::stable_sort(surface.stretches, {}, &Stretch::scan);
    for (const Stretch& stretch : surface.stretches) {
      stretch.for_each_echo([&](cv::Point2d echo) {
        const size_t index = std::min(bin_of(echo), bins_.size() - 1);
        const double offset_m = surface.offset(echo);
        echoes_.push_back({echo, stretch.scan, index});
        ++bins_[index].echoes;
        bins_[index].offset_m += offset_m;
        bins_[index].offset_m2 += offset_m * offset_m;
      });
    }
    for (size_t index = 0; index < bins_.size(); ++index) {
      if (claims.holds(spot(index), surface.facing)) bins_[index] = {};
    }
  }

  std::vector<LineShape> divide(const std::vector<Scan>& scans) {
    const Witnesses witnesses(scans, (surface_.right + surface_.left) / 2, surface_.length_m() / 2);
    std::vector<size_t> line_of(bins_.size());
    std::vector<LineShape> lines;
    for (size_t first = 0; first < bins_.size(); ++first) {
      if (bins_[first].echoes == 0) continue;
      const std::span run(&bins_[first], end_of_run(first) - first);
      for (size_t i = 0; i < run.size(); ++i) run[i].looks = witnesses.at_surface(spot(first + i), surface_.facing);
      const size_t start = first;
      for (const size_t end : divide_profile(run)) {
        lines.push_back({{.facing = surface_.facing}});
        for (; first < start + end; ++first) {
          line_of[first] = lines.size() - 1;
          lines.back().support.looks.add(bins_[first].looks);
        }
      }
    }

    std::vector<std::vector<cv::Point2d>> points(lines.size());
    for (const Echo& echo : echoes_) {
      if (bins_[echo.bin].echoes == 0) continue;
      points[line_of[echo.bin]].push_back(echo.point);
      lines[line_of[echo.bin]].support.add(*echo.scan, echo.point);
    }
    for (size_t line = 0; line < lines.size(); ++line) {
      if (points[line].size() < least_echoes) continue;
      lines[line].surface.echoes = Scatter(points[line]);
      lines[line].surface.refit(points[line]);
    }
    std::erase_if(lines, [&](const LineShape& line) {
      // A corner or a heap looks straight from a few spots only.
      const bool is_chance = line.support.echoes < 0.3 * line.support.looks.echoes_per_m * bin_m;
      return is_chance || line.surface.length_m() < least_length_m || line.surface.facing.dot(surface_.facing) < 0.7;
    });
    return lines;
  }

 private:
  struct Echo {
    cv::Point2d point;
    const Scan* scan;
    size_t bin;
  };

  [[nodiscard]] size_t bin_of(cv::Point2d point) const {
    return static_cast<size_t>(std::max(0.0, surface_.along().dot(point - surface_.right) / bin_m));
  }

  [[nodiscard]] cv::Point2d spot(size_t index) const {
    return surface_.right + surface_.along() * ((static_cast<double>(index) + 0.5) * bin_m) +
           surface_.facing * (bins_[index].offset_m / std::max(1, bins_[index].echoes));
  }

  [[nodiscard]] size_t end_of_run(size_t first) const {
    size_t end = first + 1;
    for (size_t next = end; next < std::min(bins_.size(), end + gap_bins); ++next) {
      if (bins_[next].echoes > 0) end = next + 1;
    }
    return end;
  }

  const Surface& surface_;
  std::vector<ProfileBin> bins_;
  std::vector<Echo> echoes_;
};

}  // namespace

std::vector<LineShape> find_lines(std::vector<Surface> surfaces, const std::vector<Scan>& scans, Claims& claims) {
  std::ranges::stable_sort(surfaces, std::greater(), [](const Surface& surface) { return surface.echoes.count(); });
  std::vector<LineShape> lines;
  for (Surface& surface : surfaces) {
    for (LineShape& line : Profile(surface, claims).divide(scans)) {
      claims.add_line(line.surface);
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

}  // namespace rsmap::sensors
