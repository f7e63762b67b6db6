#include <fmt/core.h>

#include <filesystem>
#include <rsmap/error.hpp>
#include <set>

#include "regression/runner.hpp"
#include "streams.hpp"
#include "subcommand.hpp"
#include "support/text.hpp"

namespace rsmap::command {
namespace {

/// The file itself, or every .test file below the folder.
std::set<std::string> test_files(const std::string& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::set<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (entry.is_regular_file() && same_name(entry.path().extension().string(), ".test")) files.insert(entry.path());
  }
  if (files.empty()) throw Error(fmt::format("there are no .test files in '{}'", path));
  return files;
}

int run_tests(const Names& paths) {
  Names files;
  for (const std::string& path : paths) {
    for (const std::string& file : test_files(path)) files.push_back(file);
  }
  Tally total;
  for (const std::string& file : files) {
    const Tally tally = run_regression_file(file);
    write_output(fmt::format("{} {}\n", tally.failed == 0 ? "ok  " : "FAIL", file));
    flush_output();
    total.passed += tally.passed;
    total.failed += tally.failed;
  }
  write_output(fmt::format("{} passed, {} failed\n", total.passed, total.failed));
  return total.failed == 0 ? 0 : exit_failure;
}

}  // namespace

Subcommand test_subcommand() {
  const auto paths = std::make_shared<Names>();
  return {"test",
          "Run regression files",
          {{"FILE_OR_FOLDER", "Regression files, or folders to search for .test files", paths.get(), true}},
          [paths] { return run_tests(*paths); }};
}

}  // namespace rsmap::command
