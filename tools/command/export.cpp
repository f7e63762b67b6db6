#include "mapping_module.hpp"
#include "subcommand.hpp"

namespace rsmap::command {

Subcommand export_subcommand() {
  return {.name = "export",
          .summary = "Write a stored map as a web page, a drawing, or a file for Nav2",
          .main = run_export};
}

}  // namespace rsmap::command
