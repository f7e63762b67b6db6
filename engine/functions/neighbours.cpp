#include <cmath>
#include <limits>
#include <nanoflann.hpp>

#include "functions/points.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

/// A search keeps at most `count` points, none further than `radius`.
struct Limits {
  double radius = HUGE_VAL;
  size_t count = std::numeric_limits<size_t>::max();
};

/// Collects one search's hits for nanoflann. Its own collectors break ties by the tree's layout; this one by id.
class Hits {
 public:
  /// Distance and point.
  using Hit = std::pair<double, NodeIndex>;

  Hits(Limits limits, std::optional<NodeIndex> excluded) : limits_(limits), excluded_(excluded) {}

  // NOLINTNEXTLINE(readability-identifier-naming): nanoflann's name
  bool addPoint(double squared_distance, NodeIndex point) {
    const Hit hit{std::sqrt(squared_distance), point};
    if (point == excluded_ || hit.first > limits_.radius) return true;
    hits_.push_back(hit);
    if (hits_.size() < limits_.count) return true;
    if (hits_.size() == limits_.count) {
      std::make_heap(hits_.begin(), hits_.end());
    } else {
      std::push_heap(hits_.begin(), hits_.end());
      std::pop_heap(hits_.begin(), hits_.end());
      hits_.pop_back();
    }
    limits_.radius = hits_.front().first;
    return true;
  }

  /// A little wide, so that rounding in the tree never hides a point at exactly the radius.
  // NOLINTNEXTLINE(readability-identifier-naming): nanoflann's name
  [[nodiscard]] double worstDist() const {
    return limits_.radius * limits_.radius * (1 + 1e-9) + std::numeric_limits<double>::min();
  }
  [[nodiscard]] bool full() const { return hits_.size() == limits_.count; }

  const std::vector<Hit>& sorted() {
    std::sort(hits_.begin(), hits_.end());
    return hits_;
  }

 private:
  Limits limits_;
  std::optional<NodeIndex> excluded_;
  /// Once full, a heap with the furthest on top.
  std::vector<Hit> hits_;
};

/// Points, as nanoflann reads them.
struct Cloud : Points {
  [[nodiscard]] size_t kdtree_get_point_count() const { return positions.size(); }
  [[nodiscard]] double kdtree_get_pt(size_t point, size_t axis) const { return positions[point][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
};

class Neighbours : public NodeTable {
 public:
  Neighbours(Arguments arguments, Limits limits)
      : limits_(limits), cloud_{unpack_points(arguments[0])}, tree_(std::tuple_size_v<Point>, cloud_) {
    if (arguments.size() < 3) return;
    queries_ = unpack_points(arguments[2]);
    if (!queries_->ids.empty() && !cloud_.ids.empty() && queries_->dimensions != cloud_.dimensions) {
      fail("the points have {} coordinates, but the queries have {}", cloud_.dimensions, queries_->dimensions);
    }
  }

  [[nodiscard]] const Nodes& nodes() const override { return centres().ids; }

  void append_rows(NodeIndex centre, std::vector<Cell>& cells) const override {
    if (limits_.count == 0) return;
    Hits hits(limits_, queries_ ? std::nullopt : std::optional(centre));
    tree_.findNeighbors(hits, centres().positions[centre].data(), {});
    std::int64_t rank = 0;
    for (const auto& [distance, point] : hits.sorted())
      cells.insert(cells.end(), {&cloud_.ids[point], distance, ++rank});
  }

 private:
  [[nodiscard]] const Points& centres() const { return queries_ ? *queries_ : cloud_; }

  Limits limits_;
  Cloud cloud_;
  std::optional<Points> queries_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, std::tuple_size_v<Point>>
      tree_;
};

std::unique_ptr<NodeTable> search_radius(Arguments arguments) {
  const double radius = number_argument(arguments[1], "the radius");
  if (radius < 0) fail("the radius must be 0 or more, not {}", radius);
  return std::make_unique<Neighbours>(arguments, Limits{.radius = radius});
}

std::unique_ptr<NodeTable> search_nearest(Arguments arguments) {
  const double k = number_argument(arguments[1], "k");
  if (k < 0 || k != std::trunc(k)) fail("k must be a whole number, 0 or more, not {}", k);
  return std::make_unique<Neighbours>(arguments,
                                      Limits{.count = static_cast<size_t>(sqlite3_value_int64(arguments[1]))});
}

}  // namespace

TableFunction neighbours_within() {
  return {"neighbours_within", {"a", "b", "distance", "rank"}, {"points", "radius", "queries"}, 1, search_radius};
}

TableFunction nearest_neighbours() {
  return {"nearest_neighbours", {"a", "b", "distance", "rank"}, {"points", "k", "queries"}, 1, search_nearest};
}

}  // namespace rsmap
