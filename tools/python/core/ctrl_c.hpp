#pragma once

#include <rsmap/database.hpp>

namespace rsmap::python {

/// Python acts on a signal only between bytecodes of its main thread. While this lives, Ctrl-C also stops the
/// database's statement, and then reaches Python as usual. On any other thread it does nothing.
class StopOnCtrlC {
 public:
  StopOnCtrlC(const Database& database, bool is_main_thread);
  StopOnCtrlC(const StopOnCtrlC&) = delete;
  StopOnCtrlC& operator=(const StopOnCtrlC&) = delete;
  ~StopOnCtrlC();

  /// For the database's cancel_when(). Unlike interrupt(), it misses no key pressed just before the statement begins.
  static bool was_pressed(sqlite3* connection);

 private:
  bool is_outermost_ = false;
};

}  // namespace rsmap::python
