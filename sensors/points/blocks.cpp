#include "points/blocks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "points/origin.hpp"

namespace rsmap::sensors {
namespace {

/// SQLite reads a row of this many from one page.
constexpr size_t block_points = 200;

using Steps = std::array<std::uint32_t, 3>;

template <class Item>
Blob packed(std::span<const int> points, Item item) {
  constexpr size_t size = sizeof(item(0));
  Blob bytes(points.size() * size);
  for (size_t at = 0; at < points.size(); ++at) {
    const auto value = item(points[at]);
    std::copy_n(reinterpret_cast<const unsigned char*>(&value), size, &bytes[at * size]);
  }
  return bytes;
}

template <class Item>
Value packed_if_any(std::span<const int> points, const std::vector<Item>& items) {
  return items.empty() ? Value() : packed(points, [&](int point) { return items[point]; });
}

template <class Item>
std::vector<Item> unpacked(const Blob& bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  std::copy_n(bytes.begin(), items.size() * sizeof(Item), reinterpret_cast<unsigned char*>(items.data()));
  return items;
}

/// Puts the items in a column of a block in their places among all `count`, each as `convert` makes it.
template <class Stored, class Item, class Convert = std::identity>
void scatter(const Statement& block, int column, const std::vector<std::uint32_t>& numbers, size_t count,
             std::vector<Item>& items, Convert convert = {}) {
  if (block.is_null(column)) return;
  const auto stored = unpacked<Stored>(block.get<Blob>(column));
  if (stored.size() != numbers.size()) throw Error("a row of cloud_block has arrays of different lengths");
  items.resize(count);
  for (size_t at = 0; at < numbers.size(); ++at) items[numbers[at]] = convert(stored[at]);
}

/// Closes the gaps that deleted segments have left.
template <class Item>
void drop_absent(std::vector<Item>& items, const std::vector<std::int64_t>& segment_ids) {
  size_t kept = 0;
  for (size_t point = 0; point < items.size(); ++point) {
    if (segment_ids[point] != 0) items[kept++] = items[point];
  }
  items.resize(kept);
}

}  // namespace

PointLattice lattice_for(const Cloud& cloud) {
  const PointBounds bounds(cloud.points);
  const cv::Point3d low = cloud.origin_m + cv::Point3d(bounds.low);
  PointLattice lattice{{std::floor(low.x), std::floor(low.y), std::floor(low.z)}, 1e-6};
  while ((bounds.longest_side() + 1) / lattice.step_m > 4e9) lattice.step_m *= 10;
  return lattice;
}

void store_blocks(Database& database, const Cloud& cloud, const PointLattice& lattice, const IndexGroups& by_segment,
                  std::int64_t first_segment_id) {
  const auto steps_of = [&](int point) {
    const cv::Point3d steps =
        (cloud.position_m(point) - lattice.origin_m) * (1 / lattice.step_m) + cv::Point3d(0.5, 0.5, 0.5);
    return Steps{static_cast<std::uint32_t>(steps.x), static_cast<std::uint32_t>(steps.y),
                 static_cast<std::uint32_t>(steps.z)};
  };
  Statement insert = database.prepare("INSERT INTO cloud_block VALUES (?, ?, ?, ?, ?)");
  for (int segment = 0; segment < by_segment.size(); ++segment) {
    for (std::span<const int> rest = by_segment[segment]; !rest.empty();) {
      const std::span<const int> points = rest.first(std::min(rest.size(), block_points));
      rest = rest.subspan(points.size());
      insert
          .with(first_segment_id + segment, packed(points, [](int point) { return point; }), packed(points, steps_of),
                packed_if_any(points, cloud.colours), packed_if_any(points, cloud.intensities))
          .finish();
    }
  }
}

StoredCloud load_cloud(Database& database, std::int64_t cloud_id) {
  Statement row = database.prepare(
      "SELECT points, origin_x, origin_y, origin_z, step_m, time_ns, sensor_x, sensor_y, sensor_z FROM cloud WHERE id "
      "= ?");
  if (!row.with(cloud_id).step()) throw Error(fmt::format("there is no cloud with the id {}", cloud_id));
  const auto count = static_cast<size_t>(row.integer(0));
  const PointLattice lattice{{row.real(1), row.real(2), row.real(3)}, row.real(4)};
  Cloud cloud{.origin_m = origin_near(lattice.origin_m), .time_ns = row.get<std::optional<std::int64_t>>(5)};
  if (!row.is_null(6)) cloud.sensor_m = {row.real(6), row.real(7), row.real(8)};

  std::vector<std::int64_t> segment_ids(count);
  Statement block = database.prepare(R"(
    SELECT s.id, numbers, positions, colours, intensities
    FROM cloud_segment s JOIN cloud_block b ON b.segment_id = s.id WHERE s.cloud_id = ?)");
  for (block.with(cloud_id); block.step();) {
    const auto numbers = unpacked<std::uint32_t>(block.get<Blob>(1));
    const std::int64_t segment_id = block.integer(0);
    for (const std::uint32_t number : numbers) {
      if (number >= count) throw Error(fmt::format("the cloud {} has more points than its row says", cloud_id));
      segment_ids[number] = segment_id;
    }
    scatter<Steps>(block, 2, numbers, count, cloud.points, [&](const Steps& steps) -> cv::Point3f {
      return lattice.origin_m - cloud.origin_m + cv::Point3d(steps[0], steps[1], steps[2]) * lattice.step_m;
    });
    scatter<cv::Vec3b>(block, 3, numbers, count, cloud.colours);
    scatter<float>(block, 4, numbers, count, cloud.intensities);
  }
  drop_absent(cloud.points, segment_ids);
  drop_absent(cloud.colours, segment_ids);
  drop_absent(cloud.intensities, segment_ids);
  std::erase(segment_ids, 0);
  return {std::move(cloud), {cloud_id, std::move(segment_ids)}};
}

}  // namespace rsmap::sensors
