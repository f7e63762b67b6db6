// What the shell does with a statement when it only checks. The engine itself keeps models from running.
#include <fmt/core.h>

#include "shell/shell.hpp"
#include "sql/quote.hpp"
#include "sql/words.hpp"

namespace rsmap::command {

void Shell::check(Statement& statement) {
  const std::string_view verb = first_word(statement.sql());
  if (same_name(verb, "ATTACH")) return attach_copy(statement.sql());
  // Preparing a query has checked it. VACUUM INTO writes a file.
  const bool is_query = !statement.writes() && !statement.columns().empty();
  if (!is_query && !same_name(verb, "VACUUM")) statement.finish();
}

void Shell::attach_copy(std::string_view sql) {
  std::string_view rest = after(first_word(sql), sql);
  if (same_name(first_word(rest), "DATABASE")) rest = after(first_word(rest), rest);
  std::string_view last_as;
  for (auto word = first_word(rest); !word.empty(); word = first_word(after(word, rest))) {
    if (same_name(word, "AS")) last_as = word;
  }
  Statement original = database_.prepare("SELECT " + std::string(rest.data(), last_as.data()));
  parameters.bind(original);
  original.step();
  const std::string copy = copies_.emplace_back(original.text(0)).path();
  Statement name = database_.prepare(fmt::format("ATTACH ? AS {}", after(last_as, rest)));
  name.bind(1, copy).finish();
}

}  // namespace rsmap::command
