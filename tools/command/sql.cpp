#include <fmt/core.h>
#include <unistd.h>

#include "interruption.hpp"
#include "prompt/prompt.hpp"
#include "streams.hpp"
#include "subcommand.hpp"

namespace rsmap::command {
namespace {

struct Arguments {
  std::string database;
  Names files;
  Names texts;
  Names parameters;
  std::string format = "table";
  bool checks = false;
  bool prompts = false;
};

Source read_source(const std::string& path) {
  if (path == "-") return {"<stdin>", read_standard_input()};
  try {
    return {path, read_file(path), true};
  } catch (const Error& error) {
    // sqlite3 takes statements in this position, so its users will try that.
    const bool is_statement =
        path.find(' ') != std::string::npos || (path.size() > 1 && path[0] == '.' && std::isalpha(path[1]) != 0);
    if (!is_statement || lower(path).ends_with(".sql")) throw;
    throw Error(std::string(error.what()) + "; to run statements, put -c before them");
  }
}

NamedParameters read_parameters(const Names& assignments) {
  NamedParameters parameters;
  for (const std::string& assignment : assignments) {
    const size_t sign = assignment.find('=');
    if (sign == std::string::npos || !NamedParameters::is_name(assignment.substr(0, sign)))
      throw WrongCall(fmt::format("--param takes NAME=VALUE, not '{}'", assignment));
    parameters.set(assignment.substr(0, sign), typed_value(assignment.substr(sign + 1)));
  }
  return parameters;
}

void run_sources(Shell& shell, const std::vector<Source>& sources, bool prompts) {
  const Names given = shell.parameters.unused();
  {
    const InterruptOnCtrlC interruptible(shell.database(), InterruptOnCtrlC::Second::ends_program);
    for (const Source& source : sources) shell.run(source);
  }
  if (prompts) return run_prompt(shell);
  for (const std::string& name : shell.parameters.unused()) {
    if (find_name(given, name) >= 0) print_warning(fmt::format("no statement has used the parameter :{}", name));
  }
}

int run_sql(const Arguments& arguments) {
  NamedParameters parameters = read_parameters(arguments.parameters);
  const bool has_input = !arguments.files.empty() || !arguments.texts.empty();
  const bool prompts = arguments.prompts || (!has_input && isatty(STDIN_FILENO) != 0);
  if (prompts && arguments.checks) throw WrongCall("--check takes query files or -c, and has no prompt");
  if (prompts && isatty(STDIN_FILENO) == 0) throw WrongCall("--interactive needs a terminal");

  // Everything is read before the database is opened, so that a missing file creates and changes nothing.
  std::vector<Source> sources;
  for (const std::string& path : arguments.files) sources.push_back(read_source(path));
  for (const std::string& text : arguments.texts) sources.push_back({"<command>", text});
  if (!has_input && !prompts) sources.push_back(read_source("-"));

  Shell shell(arguments.database, arguments.checks);
  shell.printing.format = arguments.format;
  shell.parameters = std::move(parameters);
  int status = 0;
  try {
    run_sources(shell, sources, prompts);
  } catch (const Quit& quit) {
    status = quit.status;
  }
  redirect_output("");
  if (shell.database().in_transaction()) print_warning("a transaction was left open, and is rolled back");
  if (arguments.checks) print_diagnostic(fmt::format("ok: {} statements checked", shell.statement_count()));
  return status;
}

}  // namespace

Subcommand sql_subcommand() {
  const auto arguments = std::make_shared<Arguments>();
  return {"sql",
          "Run query files, statements or the shell on a database",
          {{"DB", "The SQLite file, created if need be, or :memory:", &arguments->database, true},
           {"FILE", "Query files, run in order; - is standard input", &arguments->files},
           {"-c,--command", "Statements or a dot command, to run after the files", &arguments->texts},
           {"-p,--param", "NAME=VALUE, for :NAME in the statements", &arguments->parameters},
           {"--format", "How rows are printed (default: table)", &arguments->format, false, format_names()},
           {"--check", "Look for mistakes, without running a model or changing anything", &arguments->checks},
           {"-i,--interactive", "Start the shell after the files and statements", &arguments->prompts}},
          [arguments] { return run_sql(*arguments); }};
}

}  // namespace rsmap::command
