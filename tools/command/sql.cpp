#include <unistd.h>

#include <rsmap/error.hpp>

#include "interruption.hpp"
#include "open_database.hpp"
#include "output/formats.hpp"
#include "prompt.hpp"
#include "subcommand.hpp"

namespace rsmap::command {
namespace {

struct Arguments {
  std::string database;
  Names files;
  Names texts;
  std::string format = "table";
};

struct Source {
  std::string name;
  std::string text;
};

Source read_source(const std::string& path) {
  if (path == "-") return {"<stdin>", read_standard_input()};
  try {
    return {path, read_file(path)};
  } catch (const Error& error) {
    // sqlite3 takes statements in this position, so its users will try that.
    if (path.find(' ') == std::string::npos || lower(path).ends_with(".sql")) throw;
    throw Error(std::string(error.what()) + "; to run statements, put -c before them");
  }
}

int run_sql(const Arguments& arguments) {
  // Everything is read before the database is opened, so that a missing file creates and changes nothing.
  std::vector<Source> sources;
  for (const std::string& path : arguments.files) sources.push_back(read_source(path));
  for (const std::string& text : arguments.texts) sources.push_back({"<command>", text});
  if (sources.empty() && !isatty(STDIN_FILENO)) sources.push_back(read_source("-"));

  Database database = open_database(arguments.database);
  const Printer print = printer_for(arguments.format);
  if (sources.empty()) run_prompt(database, print);
  const InterruptOnCtrlC interruptible(database);
  for (const Source& source : sources) database.run({source.text, source.name}, print);
  return 0;
}

}  // namespace

Subcommand sql_subcommand() {
  const auto arguments = std::make_shared<Arguments>();
  return {"sql",
          "Run query files, statements or a prompt on a database",
          {{"DB", "The SQLite file, created if need be, or :memory:", &arguments->database, true},
           {"FILE", "Query files, run in order; - is standard input", &arguments->files},
           {"-c,--command", "Statements to run after the files", &arguments->texts},
           {"--format", "How rows are printed (default: table)", &arguments->format, false, format_names()}},
          [arguments] { return run_sql(*arguments); }};
}

}  // namespace rsmap::command
