#pragma once

#include "regression/runner.hpp"

namespace rsmap::command {

/// JUnit's XML, with a test suite for each file and a test case for each record.
std::string junit_report(std::span<const FileReport> reports);

}  // namespace rsmap::command
