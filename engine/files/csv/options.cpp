#include "files/csv/options.hpp"

#include "files/csv/records.hpp"
#include "sql/quote.hpp"
#include "support/mistake.hpp"

namespace rsmap::csv {
namespace {

template <class Type>
std::optional<Type> option(const Import& request, const std::string& name, std::string_view expected) {
  const auto found = request.options.find(name);
  if (found == request.options.end()) return std::nullopt;
  const auto* value = std::get_if<Type>(&found->second);
  if (!value) fail("the option {} takes {}, not {}", name, expected, literal(found->second));
  return *value;
}

Names split_key(std::string_view list) {
  Names names;
  RecordReader reader({"the option key", list}, ',');
  if (reader.next()) names.assign(reader.cells().begin(), reader.cells().end());
  return names;
}

}  // namespace

Options::Options(const Import& request)
    : thousands(option<std::string>(request, "thousands", "a mark in quotes").value_or("")),
      null(option<std::string>(request, "null", "text in quotes").value_or("")),
      encoding(option<std::string>(request, "encoding", "a name in quotes")) {
  if (const auto list = option<std::string>(request, "key", "column names in quotes")) key = split_key(*list);
  if (auto mark = option<std::string>(request, "delimiter", "a character in quotes")) {
    if (*mark == "\\t" || same_name(*mark, "tab")) mark = "\t";
    if (mark->size() != 1 || mark->find_first_of("\"\r\n") == 0) {
      fail("the delimiter must be one ASCII character other than a quote, or 'tab', not {}", literal(*mark));
    }
    delimiter = mark->front();
  }
  if (const auto mark = option<std::string>(request, "decimal", "'.' or ','")) {
    if (*mark != "." && *mark != ",") fail("the option decimal takes '.' or ',', not {}", literal(*mark));
    if (*mark == thousands) fail("the options decimal and thousands must differ");
    decimal = mark->front();
  }
  if (!decimal && (thousands == "." || thousands == ",")) decimal = thousands == "." ? ',' : '.';
  if (const auto flag = option<std::int64_t>(request, "header", "0 or 1")) {
    if (*flag != 0 && *flag != 1) fail("the option header takes 0 or 1; to pass over lines above it, use skip");
    header = *flag == 1;
  }
  if (const auto count = option<std::int64_t>(request, "skip", "a number of lines")) {
    if (*count < 0) fail("the option skip takes a number of lines, not {}", *count);
    skip = *count;
  }
}

}  // namespace rsmap::csv
