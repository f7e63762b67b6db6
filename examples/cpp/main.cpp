// Maps a building, and then reasons about its rooms with a model and a feature function of the application's own.
//   rooms building.yaml
#include <cmath>
#include <cstdio>
#include <rsmap/rsmap.hpp>
#include <rsmap/sensors.hpp>

namespace {

void find_meeting_rooms(const char* grid) {
  rsmap::Database database(":memory:");
  database.on_warning([](const std::string& message) { std::fprintf(stderr, "warning: %s\n", message.c_str()); });

  database.add_reader(rsmap::sensor_reader());
  const auto [map_id, primitives] = database.query<std::int64_t, int>("IMPORT ? INTO building", grid).at(0);
  rsmap::find_places(database, map_id);
  std::printf("%d primitives\n", primitives);

  database.add_function("fits_use", [](const std::string& use, double area_m2) {
    return -std::pow(std::log(area_m2 / (use == "office" ? 15 : 40)), 2);
  });
  database.execute(R"(
    CREATE TABLE room (id INTEGER PRIMARY KEY, area_m2 REAL, use TEXT);
    INSERT INTO room (id, area_m2) SELECT id, area_m2 FROM inferred_place WHERE type = 'room';
    CREATE DOMAIN room_use AS ('office', 'meeting');
    CREATE VARIABLE room.use IN room_use;
    CREATE TEMPLATE size WEIGHT 2 AS SELECT fits_use(r.use, r.area_m2) FROM room r;
    CREATE TEMPLATE few_meeting_rooms HARD AS SELECT sum(r.use = 'meeting') BETWEEN 1 AND 2 FROM room r;
    CREATE MODEL uses AS (size, few_meeting_rooms);
    INFER uses;)");

  const char* likeliest = "SELECT id, p FROM belief_room_use WHERE label = ? ORDER BY p DESC LIMIT 3";
  for (const auto& [id, p] : database.query<int, double>(likeliest, "meeting"))
    std::printf("room %d is a meeting room with probability %.2f\n", id, p);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fprintf(stderr, "Usage: %s MAP.yaml\n", argv[0]);
    return 2;
  }
  try {
    find_meeting_rooms(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
