#pragma once

#include <span>
#include <string>
#include <vector>

namespace rsmap::command {

/// How one record went.
struct RecordReport {
  enum class Verdict { passed, failed, recorded, skipped };

  Verdict verdict;
  /// 0 if the report is about the whole file.
  int line;
  /// The beginning of its SQL.
  std::string title;
  /// Why it failed, or what was recorded.
  std::string problem;
  double seconds = 0;
};

struct FileReport {
  std::string path;
  std::vector<RecordReport> records;

  [[nodiscard]] int count(RecordReport::Verdict verdict) const;
};

int count_in(std::span<const FileReport> reports, RecordReport::Verdict verdict);

/// A file that cannot be read or parsed is one failure. With `records`, the file is rewritten to expect the rows and
/// error messages that differ.
FileReport run_regression_file(const std::string& path, bool records);

}  // namespace rsmap::command
