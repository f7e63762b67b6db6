#include "functions/points.hpp"

#include <algorithm>
#include <cmath>

#include "functions/aggregate.hpp"
#include "functions/packing.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

/// Whether squared distances stay finite.
bool is_in_range(const Point& point) {
  return std::all_of(point.begin(), point.end(), [](double coordinate) { return std::abs(coordinate) <= 1e150; });
}

class PointsBuilder {
 public:
  static constexpr const char* name = "points";

  void add(Arguments row) {
    if (std::any_of(row.begin(), row.end(), is_null)) return;
    dimensions_ = row.size() - 1;
    Point point{};
    for (size_t axis = 0; axis < dimensions_; ++axis) point[axis] = number_argument(row[axis + 1], "a coordinate");
    const Value id = to_node(row[0]);
    if (!is_in_range(point)) fail("point {} has a coordinate beyond 1e150", describe(id));
    if (numbering_.add(id) < arrived_.size()) fail("two points have the id {}", describe(id));
    arrived_.push_back(point);
  }

  [[nodiscard]] std::string result() const {
    const NodeNumbering::Sorted sorted = numbering_.sorted();
    std::vector<Point> positions(sorted.nodes.size());
    for (size_t i = 0; i < arrived_.size(); ++i) positions[sorted.positions[i]] = arrived_[i];
    Packer packer(name);
    packer.put(dimensions_);
    packer.put_nodes(sorted.nodes);
    packer.put_array(positions);
    return std::move(packer).finish();
  }

 private:
  std::uint32_t dimensions_ = 0;
  NodeNumbering numbering_;
  std::vector<Point> arrived_;
};

}  // namespace

void register_points(const Connection& connection, const std::shared_ptr<BlobShelf>& shelf) {
  for (const int argument_count : {2, 3, 4}) SqlAggregate<PointsBuilder>::define(connection, argument_count, shelf);
}

Points unpack_points(sqlite3_value* value) {
  Unpacker unpacker(value, PointsBuilder::name);
  Points points{unpacker.take<std::uint32_t>(), unpacker.take_nodes(), unpacker.take_array<std::vector<Point>>()};
  unpacker.expect(points.positions.size() == points.ids.size());
  unpacker.expect(std::all_of(points.positions.begin(), points.positions.end(), is_in_range));
  return points;
}

}  // namespace rsmap
