#include <memory>
#include <rsmap/uai.hpp>

#include "streams.hpp"
#include "subcommand.hpp"
#include "support/text.hpp"

namespace rsmap::command {
namespace {

/// In the order of UaiTask::Kind.
const Names& task_names() {
  static const Names names{"MAR", "PR", "MAP"};
  return names;
}

int run_task(const std::string& name, UaiTask task) {
  task.kind = static_cast<UaiTask::Kind>(find_name(task_names(), name));
  std::erase_if(task.options, [](const auto& option) { return option.second.empty(); });
  const UaiAnswer answer = solve_uai(task);
  write_output(answer.text);
  print_diagnostic("status: " + answer.status);
  return 0;
}

}  // namespace

Subcommand uai_subcommand() {
  const auto name = std::make_shared<std::string>();
  const auto task = std::make_shared<UaiTask>();
  const auto option = [&](const std::string& key, const std::string& help, const Names& choices = {}) {
    return Parameter{"--" + key, help, &task->options[key], false, choices};
  };
  return {"uai",
          "Solve a model in the format of the UAI competitions",
          {{"TASK", "Marginals, log10 of the partition function, or the best world", name.get(), true, task_names()},
           {"MODEL", "A .uai or .uai.gz file", &task->model_path, true},
           {"EVIDENCE", "A file of known variables", &task->evidence_path},
           option("method", "How to solve it", {"auto", "exact", "bp", "gibbs", "mcsat"}),
           option("timeout", "Seconds, after which the answer so far is printed"),
           option("memory", "The budget in MiB"),
           option("threads", "By default, one for each core"),
           option("seed", "For sampling and search"),
           option("sweeps", "The most sweeps of belief propagation, or the number of samples"),
           option("tolerance", "The change of messages that counts as settled"),
           option("damping", "From 0 to 0.999")},
          [name, task] { return run_task(*name, *task); }};
}

}  // namespace rsmap::command
