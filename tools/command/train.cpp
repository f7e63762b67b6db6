#include "mapping_module.hpp"
#include "subcommand.hpp"

namespace rsmap::command {

Subcommand train_subcommand() {
  return {.name = "train", .summary = "Learn a mapping model from labelled maps or clouds", .main = run_train};
}

}  // namespace rsmap::command
