#pragma once

#include <rsmap/database.hpp>

namespace rsmap::command {

/// While it lasts, Ctrl-C makes the database's running statement fail, which undoes it. A second Ctrl-C ends the
/// program.
class InterruptOnCtrlC {
 public:
  explicit InterruptOnCtrlC(Database& database);
  InterruptOnCtrlC(const InterruptOnCtrlC&) = delete;
  InterruptOnCtrlC& operator=(const InterruptOnCtrlC&) = delete;
  ~InterruptOnCtrlC();
};

}  // namespace rsmap::command
