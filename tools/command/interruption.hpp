#pragma once

#include <rsmap/database.hpp>

namespace rsmap::command {

/// While it lasts, Ctrl-C makes the database's running statement fail, which undoes it.
class InterruptOnCtrlC {
 public:
  enum class Second { ends_program, does_the_same };

  InterruptOnCtrlC(Database& database, Second second);
  InterruptOnCtrlC(const InterruptOnCtrlC&) = delete;
  InterruptOnCtrlC& operator=(const InterruptOnCtrlC&) = delete;
  ~InterruptOnCtrlC();
};

/// Throws if Ctrl-C has been pressed, for the work that the command does between the database's.
void stop_if_interrupted();
void forget_interruption();

}  // namespace rsmap::command
