#include "scans/relations.hpp"

#include <algorithm>

namespace rsmap::sensors {
namespace {

constexpr double reach_m = 3;
constexpr double sample_m = 1;
constexpr double parallel = 0.966;  // The cosine of 15 degrees.
constexpr double greatest_gap_m = 2.5;
constexpr double greatest_overlap_m = 0.15;
constexpr double greatest_recess_m = 0.4;
constexpr double greatest_thickness_m = 0.6;
constexpr double least_next_m = 0.35;
constexpr double corner_m = 0.3;
constexpr size_t most_along = 3;

template <class Visit>
void for_each_sample(const Surface& surface, double step_m, const Visit& visit) {
  const int steps = static_cast<int>(surface.length_m() / step_m) + 1;
  for (int step = 0; step <= steps; ++step) visit(surface.right + (surface.left - surface.right) * step / steps);
}

double turn_between(cv::Point2d from, cv::Point2d to) { return std::atan2(from.cross(to), from.dot(to)); }

cv::Point2d nearest_point(const Surface& surface, cv::Point2d point) {
  return surface.right +
         surface.along() * std::clamp(surface.along().dot(point - surface.right), 0.0, surface.length_m());
}

double distance_of(const LineLink& link) { return std::hypot(link.gap_m, link.offset_m); }

void keep_nearer(std::optional<LineLink>& best, const LineLink& link) {
  if (!best || distance_of(link) < distance_of(*best)) best = link;
}

/// Gathers a line's context from one neighbour after another.
class Survey {
 public:
  explicit Survey(const Surface& own) : own_(own), length_m_(own.length_m()) {}

  void add(size_t line, const Surface& other) {
    const double first_m = std::min(station(other.right), station(other.left));
    const double last_m = std::max(station(other.right), station(other.left));
    const double within_m = std::min(last_m, length_m_ + reach_m) - std::max(first_m, -reach_m);
    const cv::Point2d nearest = nearest_point(other, (own_.right + own_.left) / 2);
    if (within_m < 0 || cv::norm(nearest - nearest_point(own_, nearest)) > reach_m) return;

    const double cosine = own_.facing.dot(other.facing);
    const double weight = other.length_m() * other.length_m();
    squareness_ += weight * (1 - 8 * cosine * cosine * (1 - cosine * cosine));
    weight_ += weight;
    if (cosine > parallel) {
      // The longer of the two knows their direction best.
      const bool is_longer = other.length_m() > length_m_;
      add_in_plane(is_longer ? -other.offset(nearest_point(own_, nearest)) : own_.offset(nearest), within_m);
      add_continuation(line, other);
    } else if (cosine < -parallel) {
      const double gap_m = std::max(first_m, 0.0) - std::min(last_m, length_m_);
      const double offset_m = own_.offset(nearest);
      if (gap_m < -0.1 && offset_m < 0.05 && offset_m > -greatest_thickness_m) {
        context_.links.push_back({line, "back", gap_m, offset_m, turn_between(own_.facing, -other.facing)});
      }
    } else if (const double gap_m = cv::norm(other.right - own_.left); gap_m < corner_m) {
      keep_nearer(corner_, {line, "corner", gap_m, own_.offset(other.right), turn_between(own_.facing, other.facing)});
    }
  }

  LineContext finish() {
    std::ranges::stable_sort(along_, {}, &LineLink::gap_m);
    context_.links.insert(context_.links.end(), along_.begin(), along_.begin() + std::min(along_.size(), most_along));
    if (corner_) context_.links.push_back(*corner_);
    context_.squareness = weight_ > 0 ? squareness_ / weight_ : 0;
    return std::move(context_);
  }

 private:
  [[nodiscard]] double station(cv::Point2d point) const { return own_.along().dot(point - own_.right); }

  void add_in_plane(double offset_m, double length_m) {
    if (std::abs(offset_m) < 0.02) {
      context_.level_m += length_m;
    } else if (std::abs(offset_m) < 0.15) {
      (offset_m > 0 ? context_.before_m : context_.behind_m) += length_m;
    } else if (offset_m < 0.7 && offset_m > -1) {
      (offset_m > 0 ? context_.far_before_m : context_.far_behind_m) += length_m;
    }
  }

  void add_continuation(size_t line, const Surface& other) {
    for (const bool leftward : {false, true}) {
      const cv::Point2d end = leftward ? other.right : other.left;
      const double gap_m = leftward ? station(end) - length_m_ : -station(end);
      const LineLink link{line, "along", gap_m, own_.offset(end), turn_between(own_.facing, other.facing)};
      if (gap_m < -greatest_overlap_m || gap_m > greatest_gap_m || std::abs(link.offset_m) > greatest_recess_m)
        continue;
      // Echoes from a jamb make short, slanting lines.
      if (other.length_m() >= least_next_m) keep_nearer(context_.next[leftward], link);
      if (leftward) along_.push_back(link);
    }
  }

  const Surface& own_;
  double length_m_;
  LineContext context_;
  std::vector<LineLink> along_;
  std::optional<LineLink> corner_;
  double squareness_ = 0;
  double weight_ = 0;
};

}  // namespace

LineIndex::LineIndex(const std::vector<LineShape>& lines) : lines_(lines), cells_(reach_m) {
  for (size_t line = 0; line < lines.size(); ++line) {
    for_each_sample(lines[line].surface, sample_m, [&](cv::Point2d point) {
      std::vector<size_t>& listed = cells_[point];
      if (listed.empty() || listed.back() != line) listed.push_back(line);
    });
  }
}

std::vector<size_t> LineIndex::lines_near(const Surface& surface) const {
  std::vector<size_t> found;
  for_each_sample(surface, reach_m, [&](cv::Point2d point) {
    cells_.around(point, reach_m, [&](const auto& listed) { found.insert(found.end(), listed.begin(), listed.end()); });
  });
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

LineContext LineIndex::context_of(size_t line) const {
  Survey survey(lines_[line].surface);
  for (const size_t other : lines_near(lines_[line].surface)) {
    if (other != line) survey.add(other, lines_[other].surface);
  }
  return survey.finish();
}

std::optional<LineLink> LineIndex::nearest_to(cv::Point2d point) const {
  std::optional<LineLink> best;
  cells_.around(point, 1 + sample_m, [&](const std::vector<size_t>& listed) {
    for (const size_t line : listed) {
      const Surface& surface = lines_[line].surface;
      const double gap_m = cv::norm(nearest_point(surface, point) - point);
      if (gap_m < (best ? best->gap_m : 1)) best = {line, "near", gap_m, surface.offset(point)};
    }
  });
  return best;
}

}  // namespace rsmap::sensors
