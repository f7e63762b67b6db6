#include "support/workspace.hpp"

#include <sys/wait.h>

#include <fstream>
#include <sstream>

namespace rsmap::test {
namespace {

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char byte : text) word += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  return word + "'";
}

}  // namespace

std::string Workspace::write(const std::string& name, std::string_view content) {
  std::filesystem::create_directories((folder_.path() / name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string Workspace::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(path(name), std::ios::binary).rdbuf();
  return content.str();
}

Outcome Workspace::rsmap(const std::vector<std::string>& arguments, std::string_view input) {
  write(".in", input);
  std::string line = "cd " + shell_word(path("")) + " && " + shell_word(RSMAP_COMMAND);
  for (const std::string& argument : arguments) line += " " + shell_word(argument);
  const int status = std::system((line + " <.in >.out 2>.err").c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

std::ostream& operator<<(std::ostream& stream, const Containment& containment) {
  return stream << '"' << containment.part << "\" within \"" << containment.text << '"';
}

}  // namespace rsmap::test
