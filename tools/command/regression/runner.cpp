#include "regression/runner.hpp"

#include <fmt/core.h>

#include <rsmap/error.hpp>

#include "open_database.hpp"
#include "regression/compare.hpp"
#include "regression/scratch_folder.hpp"

namespace rsmap::command {
namespace {

namespace fs = std::filesystem;

/// Holds the database that a file's records work on.
class Runner {
 public:
  explicit Runner(std::string file) : file_(std::move(file)) {}

  /// Says what is wrong, or returns nothing if the record passes.
  std::string check(const Record& record) {
    const bool must_fail = record.kind == Record::Kind::statement_error;
    const Script script{record.sql, file_, record.line + 1};
    try {
      if (record.kind == Record::Kind::query) return compare_rows(record, last_result(script));
      if (record.kind == Record::Kind::load) {
        load(fs::path(file_).parent_path() / record.argument);
      } else {
        database_.run(script);
      }
      return must_fail ? "expected an error, but the statement succeeded" : "";
    } catch (const Error& error) {
      return must_fail ? compare_error(record, error.what(), file_) : fmt::format("unexpected error\n{}", error.what());
    }
  }

 private:
  Result last_result(const Script& script) {
    Result result;
    database_.run(script, [&](Statement& statement) {
      bool has_row = statement.step();
      result = {statement.columns(), {}};
      for (; has_row; has_row = statement.step()) {
        std::vector<Value>& row = result.rows.emplace_back();
        while (row.size() < result.columns.size()) row.push_back(statement.value(static_cast<int>(row.size())));
      }
    });
    return result;
  }

  void load(const fs::path& stored) {
    if (!fs::is_regular_file(stored)) throw Error(fmt::format("cannot load '{}': no such file", stored.string()));
    auto scratch = std::make_unique<ScratchFolder>();
    const fs::path copy = scratch->path() / stored.filename();
    // Committed rows may still be in the write-ahead log.
    for (const char* suffix : {"", "-wal"}) {
      if (!fs::exists(stored.string() + suffix)) continue;
      fs::copy_file(stored.string() + suffix, copy.string() + suffix);
      fs::permissions(copy.string() + suffix, fs::perms::owner_write, fs::perm_options::add);
    }
    database_ = open_database(copy);
    scratch_ = std::move(scratch);
  }

  std::string file_;
  std::unique_ptr<ScratchFolder> scratch_;
  Database database_ = open_database(":memory:");
};

void run_records(const std::string& path, Tally& tally) {
  const std::vector<Record> records = parse_records(read_file(path), path);
  if (records.empty()) throw Error(path + ": the file has no records");
  Runner runner(path);
  for (const Record& record : records) {
    const std::string problem = runner.check(record);
    ++(problem.empty() ? tally.passed : tally.failed);
    if (problem.empty()) continue;
    write_output(fmt::format("{}:{}: {}\n", path, record.line, problem));
    // What follows a failed statement or load would run on a database that its author did not have in mind.
    if (record.kind != Record::Kind::query && &record != &records.back()) {
      write_output("The rest of this file was not run.\n");
      return;
    }
  }
}

}  // namespace

Tally run_regression_file(const std::string& path) {
  Tally tally;
  try {
    run_records(path, tally);
  } catch (const std::runtime_error& error) {
    write_output(fmt::format("{}\n", error.what()));
    ++tally.failed;
  }
  return tally;
}

}  // namespace rsmap::command
