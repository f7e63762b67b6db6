#include "command/pseudo_terminal.hpp"

#include <doctest/doctest.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

namespace rsmap::test {
namespace {

std::vector<char*> as_pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

}  // namespace

PseudoTerminal::PseudoTerminal(const Workspace& workspace, Setup setup) {
  const std::string folder = workspace.path("");
  setup.arguments.insert(setup.arguments.begin(), "rsmap");
  setup.environment.insert(setup.environment.end(), {"TERM=xterm", "HOME=" + folder});
  const std::vector<char*> arguments = as_pointers(setup.arguments);
  const std::vector<char*> environment = as_pointers(setup.environment);
  const winsize size{24, setup.width, 0, 0};
  child_ = forkpty(&terminal_, nullptr, nullptr, &size);
  if (child_ == 0) _exit(chdir(folder.c_str()) == 0 ? execve(RSMAP_COMMAND, arguments.data(), environment.data()) : 1);
  REQUIRE(child_ > 0);
}

PseudoTerminal::~PseudoTerminal() {
  if (child_ > 0 && kill(child_, SIGKILL) == 0) waitpid(child_, nullptr, 0);
  close(terminal_);
}

void PseudoTerminal::type(std::string_view keys) const {
  REQUIRE(write(terminal_, keys.data(), keys.size()) == static_cast<ssize_t>(keys.size()));
}

bool PseudoTerminal::read_more() {
  constexpr int patience_ms = 30000;
  pollfd output{terminal_, POLLIN, 0};
  REQUIRE_MESSAGE(poll(&output, 1, patience_ms) == 1, "nothing has followed: ", unread_);
  std::array<char, 4096> block{};
  const ssize_t count = read(terminal_, block.data(), block.size());
  if (count > 0) unread_.append(block.data(), count);
  return count > 0;
}

std::string PseudoTerminal::await(std::string_view text) {
  INFO("waiting for ", text);
  while (unread_.find(text) == std::string::npos) {
    const bool goes_on = read_more();
    REQUIRE_MESSAGE(goes_on, "the command has ended after: ", unread_);
  }
  std::string printed = unread_.substr(0, unread_.find(text) + text.size());
  unread_.erase(0, printed.size());
  return printed;
}

std::string PseudoTerminal::enter(std::string_view keys) {
  type(keys);
  return await("\nrsmap> ");
}

int PseudoTerminal::finish() {
  while (read_more()) {
  }
  int status = 0;
  waitpid(std::exchange(child_, -1), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace rsmap::test
