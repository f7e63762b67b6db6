#include "prompt.hpp"

#include <iostream>
#include <rsmap/error.hpp>

#include "interruption.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

void run_and_go_on(Database& database, const std::string& text, const Printer& print) {
  try {
    const InterruptOnCtrlC interruptible(database);
    database.run({text, "<prompt>"}, print);
  } catch (const Error& error) {
    print_error(error);
  }
}

}  // namespace

void run_prompt(Database& database, const Printer& print) {
  print_diagnostic("End each statement with a semicolon. Ctrl-D or .quit leaves.");
  std::string pending;
  for (std::string line; std::cerr << (pending.empty() ? "rsmap> " : "  ...> "), std::getline(std::cin, line);) {
    if (pending.empty() && line == ".quit") return;
    if (pending.empty() && line.empty()) continue;
    pending += line + '\n';
    if (!Database::is_complete(pending)) continue;
    run_and_go_on(database, pending, print);
    pending.clear();
  }
  print_diagnostic("");
  run_and_go_on(database, pending, print);
}

}  // namespace rsmap::command
