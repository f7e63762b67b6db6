#include "interruption.hpp"

#include <atomic>
#include <csignal>

namespace rsmap::command {
namespace {

std::atomic<Database*> watched = nullptr;

void on_ctrl_c(int /*signal*/) {
  if (Database* database = watched) database->interrupt();
}

}  // namespace

InterruptOnCtrlC::InterruptOnCtrlC(Database& database) {
  watched = &database;
  struct sigaction action {};
  action.sa_handler = on_ctrl_c;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

InterruptOnCtrlC::~InterruptOnCtrlC() {
  std::signal(SIGINT, SIG_DFL);
  watched = nullptr;
}

}  // namespace rsmap::command
