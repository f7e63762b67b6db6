#include "regression/runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "numbers.hpp"
#include "open_database.hpp"
#include "output/values.hpp"
#include "regression/compare.hpp"
#include "regression/diff.hpp"
#include "regression/recording.hpp"
#include "scratch_copy.hpp"
#include "support/stopwatch.hpp"

namespace rsmap::command {
namespace {

namespace fs = std::filesystem;
using Verdict = RecordReport::Verdict;

struct Judgement {
  Verdict verdict = Verdict::passed;
  std::string problem;
};

/// Holds the database that a file's records work on.
class Runner {
 public:
  /// `recording` may be null.
  Runner(std::string file, Recording* recording) : file_(std::move(file)), recording_(recording) {}

  Judgement check(const Record& record) {
    const bool must_fail = record.kind == Record::Kind::statement_error;
    const Script script{record.sql, file_, record.line + 1};
    try {
      if (record.kind == Record::Kind::query) return check_query(record, script);
      if (record.kind == Record::Kind::load) {
        load(fs::path(file_).parent_path() / record.argument);
      } else {
        database_.run(script);
      }
      return must_fail ? Judgement{Verdict::failed, "expected an error, but the statement succeeded"} : Judgement{};
    } catch (const Error& error) {
      if (must_fail) return check_error(record, error.what());
      return {Verdict::failed, fmt::format("unexpected error\n{}", error.what())};
    }
  }

 private:
  Judgement check_query(const Record& record, const Script& script) {
    Result result;
    database_.run(script, [&](Statement& statement) { result = statement.result(); });
    if (result.columns.empty()) return {Verdict::failed, "the last statement is no query; use 'statement ok'"};
    const std::string problem = compare_rows(record, result);
    if (problem.empty()) return {};
    if (recording_) recording_->expect_rows(record, result);
    return {recording_ ? Verdict::recorded : Verdict::failed, record.argument.empty() ? "a new query" : problem};
  }

  Judgement check_error(const Record& record, const std::string& message) {
    const std::string problem = compare_error(record, message, file_);
    if (problem.empty() && !(recording_ && record.expected.empty())) return {};
    if (recording_) recording_->expect_error(record, message_proper(message, file_));
    return {recording_ ? Verdict::recorded : Verdict::failed, problem.empty() ? "a new error" : problem};
  }

  void load(const fs::path& stored) {
    if (!fs::is_regular_file(stored)) throw Error(fmt::format("cannot load '{}': no such file", stored.string()));
    auto copy = std::make_unique<ScratchCopy>(fs::absolute(stored));
    database_ = copy->open();
    copy_ = std::move(copy);
  }

  std::string file_;
  Recording* recording_;
  std::unique_ptr<ScratchCopy> copy_;
  Database database_ = open_database(":memory:");
};

std::string title_of(const Record& record) {
  constexpr size_t longest = 100;
  if (record.kind == Record::Kind::load) return printable("load " + record.argument);
  Names lines;
  for (const std::string& line : split(record.sql, '\n')) lines.emplace_back(trim(line));
  return clip(printable(trim(join(lines, " "))), longest);
}

void run_records(FileReport& report, bool records_results) {
  const std::string text = read_file(report.path);
  const std::vector<Record> records = parse_records(text, report.path, records_results);
  if (records.empty()) throw Error(report.path + ": the file has no records");
  Recording recording(text);
  Runner runner(report.path, records_results ? &recording : nullptr);
  bool goes_on = true;
  for (const Record& record : records) {
    const Stopwatch watch;
    const Judgement judgement = goes_on ? runner.check(record) : Judgement{Verdict::skipped};
    report.records.push_back({judgement.verdict, record.line, title_of(record), judgement.problem, watch.elapsed_s()});
    // What follows a failed statement or load would run on a database that its author did not have in mind.
    if (judgement.verdict == Verdict::failed && record.kind != Record::Kind::query) goes_on = false;
  }
  if (report.count(Verdict::recorded) > 0) recording.save(report.path);
}

}  // namespace

int FileReport::count(Verdict verdict) const {
  return static_cast<int>(std::count_if(records.begin(), records.end(),
                                        [&](const RecordReport& record) { return record.verdict == verdict; }));
}

int count_in(std::span<const FileReport> reports, Verdict verdict) {
  int count = 0;
  for (const FileReport& report : reports) count += report.count(verdict);
  return count;
}

FileReport run_regression_file(const std::string& path, bool records) {
  FileReport report{path};
  try {
    run_records(report, records);
  } catch (const std::runtime_error& error) {
    for (RecordReport& record : report.records) {
      if (record.verdict == Verdict::recorded) record.verdict = Verdict::failed;
    }
    report.records.push_back({Verdict::failed, 0, "the file", error.what()});
  }
  return report;
}

}  // namespace rsmap::command
