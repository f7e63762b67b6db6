#include "interruption.hpp"

#include <atomic>
#include <csignal>
#include <rsmap/error.hpp>

namespace rsmap::command {
namespace {

std::atomic<Database*> watched = nullptr;
std::atomic<bool> pressed = false;

void on_ctrl_c(int /*signal*/) {
  pressed = true;
  if (Database* database = watched) database->interrupt();
}

}  // namespace

InterruptOnCtrlC::InterruptOnCtrlC(Database& database, Second second) {
  watched = &database;
  struct sigaction action {};
  action.sa_handler = on_ctrl_c;
  action.sa_flags = second == Second::ends_program ? SA_RESETHAND | SA_RESTART : SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

InterruptOnCtrlC::~InterruptOnCtrlC() {
  std::signal(SIGINT, SIG_DFL);
  watched = nullptr;
}

void stop_if_interrupted() {
  if (pressed) throw Error("interrupted", Error::Cause::interrupted);
}

void forget_interruption() { pressed = false; }

}  // namespace rsmap::command
