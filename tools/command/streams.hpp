#pragma once

#include <exception>
#include <string>
#include <string_view>

// The command's input and output. A failed read or write throws, so that a full disk never passes for success.
namespace rsmap::command {

std::string read_file(const std::string& path);
std::string read_standard_input();

void write_output(std::string_view text);
void flush_output();

/// Writes a line to standard error, after the output so far.
void print_diagnostic(std::string_view line);
void print_error(const std::exception& error);

}  // namespace rsmap::command
