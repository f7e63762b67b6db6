#pragma once

#include <sys/types.h>

#include "support/workspace.hpp"

namespace rsmap::test {

/// The command on a terminal of its own, with the workspace as its folder and its home.
class PseudoTerminal {
 public:
  struct Setup {
    std::vector<std::string> arguments{"sql", ":memory:"};
    /// NAME=VALUE
    std::vector<std::string> environment{"NO_COLOR=1"};
    unsigned short width = 80;
  };

  PseudoTerminal(const Workspace& workspace, Setup setup);
  PseudoTerminal(const PseudoTerminal&) = delete;
  PseudoTerminal& operator=(const PseudoTerminal&) = delete;
  ~PseudoTerminal();

  void type(std::string_view keys) const;
  /// What is printed up to the end of that text. Fails the test if it does not come.
  std::string await(std::string_view text);
  /// Types at a prompt that is waiting, and gives what is printed until the next.
  std::string enter(std::string_view keys);
  /// Waits for the command to end, and gives its exit status.
  int finish();

 private:
  /// False at the end of the output.
  bool read_more();

  int terminal_ = -1;
  pid_t child_ = -1;
  std::string unread_;
};

}  // namespace rsmap::test
