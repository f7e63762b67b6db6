#include "streams.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <rsmap/error.hpp>

namespace rsmap::command {
namespace {

[[noreturn]] void fail_to(std::string_view action) {
  const char* cause = std::strerror(errno);
  throw Error(fmt::format("cannot {}: {}", action, cause));
}

std::string read_all(std::FILE* file, const std::string& name) {
  std::string text;
  std::array<char, 1 << 16> block;
  while (const size_t count = file ? std::fread(block.data(), 1, block.size(), file) : 0) {
    text.append(block.data(), count);
  }
  if (!file || std::ferror(file)) fail_to("read " + name);
  // SQLite ends a comment only at LF, so with CR alone the first comment would silently swallow the whole file.
  if (text.find('\n') == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');
  return text;
}

}  // namespace

std::string read_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  return read_all(file.get(), "'" + path + "'");
}

std::string read_standard_input() { return read_all(stdin, "standard input"); }

void write_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to("write the output");
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_to("write the output");
}

void print_diagnostic(std::string_view line) {
  std::fflush(stdout);
  std::fwrite(line.data(), 1, line.size(), stderr);
  std::fputc('\n', stderr);
}

void print_error(const std::exception& error) {
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  print_diagnostic(fmt::format("error: {}", out_of_memory ? "out of memory" : error.what()));
}

}  // namespace rsmap::command
