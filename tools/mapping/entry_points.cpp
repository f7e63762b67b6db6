#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <rsmap/sensors.hpp>

#include "map_command.hpp"

extern "C" int rsmap_map_main(int argc, char** argv) {
  rsmap::mapping::Request request;
  CLI::App app("Finds the rooms, hallways and doors in a robot's map.", "rsmap map");
  app.add_option("INPUT", request.input,
                 "A ROS map_server YAML file, a PNG or PGM image, a CARMEN log, or a ROS 1 or 2 bag")
      ->required();
  app.add_option("-o,--output", request.database, "The database that gets the map; created if need be")
      ->required()
      ->type_name("DB");
  app.add_option("--resolution", request.resolution_m, "Metres a pixel; a bare image needs it, and scans get 0.05")
      ->type_name("M");
  app.add_option("--topic", request.topic, "A bag's LaserScan or OccupancyGrid topic, or several with commas");
  app.add_option("--name", request.name, "The map's name in the database; a map of this name is replaced");
  app.add_option("--model", request.model, "A query file to run on top of the shipped model")->type_name("FILE");
  app.add_option("--picture", request.picture, "Draw the places, doors and their graph")->type_name("PNG");
  app.add_option("--labels", request.labels, "Write each pixel's place id, or 0, in 16 bits")->type_name("PNG");
  try {
    app.parse(argc, argv);
    rsmap::mapping::run_map_command(request);
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const rsmap::mapping::WrongCall& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 2;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}

extern "C" void rsmap_sensor_reader(rsmap::Reader* reader) { *reader = rsmap::sensor_reader(); }

extern "C" void rsmap_find_places(rsmap::Database* database, std::int64_t map_id, const char* model_path) {
  rsmap::find_places(*database, map_id, model_path);
}
