#include "mapping_module.hpp"
#include "subcommand.hpp"

namespace rsmap::command {

Subcommand map_subcommand() {
  return {.name = "map",
          .summary = "Turn a grid, laser log or bag into a map of rooms, hallways and doors",
          .main = run_map};
}

}  // namespace rsmap::command
