#include "ctrl_c.hpp"

#include <sqlite3.h>

#include <atomic>
#include <csignal>

namespace rsmap::python {
namespace {

std::atomic<sqlite3*> watched = nullptr;
std::atomic<bool> pressed = false;
struct sigaction pythons_action;

void on_ctrl_c(int signal) {
  // A write within a transaction stops only at the price of that transaction, so it takes a second Ctrl-C.
  if (sqlite3* connection = watched; pressed.exchange(true) && connection) sqlite3_interrupt(connection);
  pythons_action.sa_handler(signal);
}

}  // namespace

StopOnCtrlC::StopOnCtrlC(const Database& database, bool is_main_thread) {
  if (!is_main_thread || watched) return;
  sigaction(SIGINT, nullptr, &pythons_action);
  if (pythons_action.sa_handler == SIG_DFL || pythons_action.sa_handler == SIG_IGN ||
      (pythons_action.sa_flags & SA_SIGINFO) != 0)
    return;
  is_outermost_ = true;
  pressed = false;
  watched = database.handle();
  struct sigaction action = pythons_action;
  action.sa_handler = on_ctrl_c;
  sigaction(SIGINT, &action, nullptr);
}

StopOnCtrlC::~StopOnCtrlC() {
  if (!is_outermost_) return;
  sigaction(SIGINT, &pythons_action, nullptr);
  watched = nullptr;
}

bool StopOnCtrlC::was_pressed(sqlite3* connection) { return pressed && watched == connection; }

}  // namespace rsmap::python
