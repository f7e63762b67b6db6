#include "store/store.hpp"

#include <fmt/core.h>

#include "store/footprints.hpp"

namespace rsmap::sensors {

PrimitiveTable::PrimitiveTable(Database& database, std::int64_t map_id)
    : insert_(database.prepare("INSERT INTO primitive (id, map_id, kind, x, y) VALUES (?, ?, ?, ?, ?)")),
      map_id_(map_id),
      last_id_(std::get<std::int64_t>(database.execute("SELECT coalesce(max(id), 0) FROM primitive").rows[0][0])) {}

std::int64_t PrimitiveTable::add(std::string_view kind, cv::Point2d position) {
  insert_.with(++last_id_, map_id_, kind, position.x, position.y).finish();
  return last_id_;
}

cv::Mat1i paint_regions(Database& database, std::int64_t map_id, cv::Size size, std::string_view column) {
  cv::Mat1i image(size, 0);
  Statement regions = database.prepare(
      fmt::format("SELECT p.{}, runs FROM (SELECT id, runs FROM region WHERE map_id = ?1 "
                  "UNION ALL SELECT id, runs FROM pocket WHERE map_id = ?1) JOIN primitive p USING (id)",
                  column));
  for (regions.with(map_id); regions.step();) {
    const Value runs = regions.value(1);
    if (const auto* blob = std::get_if<Blob>(&runs))
      paint_footprint(*blob, static_cast<int>(regions.integer(0)), image);
  }
  return image;
}

}  // namespace rsmap::sensors
