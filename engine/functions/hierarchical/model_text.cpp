#include "functions/hierarchical/model_text.hpp"

#include <cmath>

#include "functions/nodes.hpp"
#include "sql/quote.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(letter) < ' ' ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return quoted + '"';
}

}  // namespace

ModelText::ModelText(sqlite3* handle, sqlite3_value* json, std::string_view family) : family_(family) {
  constexpr const char* members =
      "SELECT a.key, b.key, iif(a.type = 'object', b.value, a.value) FROM json_each(iif(json_valid(?1), ?1, '0')) a "
      "LEFT JOIN json_each(iif(a.type = 'object', a.value, '{}')) b WHERE a.type <> 'object' OR b.key NOT NULL";
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle, members, -1, &statement, nullptr) != SQLITE_OK) fail("{}", sqlite3_errmsg(handle));
  Query query(statement);
  for (query.with({std::string(text_of(json))}); query.step();) {
    if (query.is_null(0)) refuse(fmt::format("{} is no JSON object", describe(to_value(json))));
    const int type = sqlite3_column_type(statement, 2);
    if ((type != SQLITE_INTEGER && type != SQLITE_FLOAT) || !std::isfinite(query.real(2)))
      refuse(fmt::format("its {} must be a finite number", query.text(0)));
    (query.is_null(1) ? numbers_[query.text(0)] : objects_[query.text(0)][query.text(1)]) = query.real(2);
  }
}

double ModelText::number(const std::string& name, double least) const {
  const auto found = numbers_.find(name);
  if (found == numbers_.end()) refuse("it has no " + name);
  if (found->second < least) refuse(fmt::format("its {} must be at least {}", name, least));
  return found->second;
}

NumberByName ModelText::numbers(const std::string& name, double least) const {
  const auto found = objects_.find(name);
  if (found == objects_.end()) return {};
  for (const auto& entry : found->second) {
    if (entry.second < least) refuse(fmt::format("each {} must be at least {}", name, least));
  }
  return found->second;
}

void ModelText::refuse(std::string_view problem) const {
  fail("the first argument must be a model from {0}_fit or {0}_adapt: {1}", family_, problem);
}

std::string json_member(std::string_view name, double number) {
  if (!std::isfinite(number)) fail("the values are too large to square");
  return fmt::format("{}: {}", json_string(name), number);
}

std::string json_member(std::string_view name, const NumberByName& numbers) {
  Names members;
  for (const auto& [key, number] : numbers) members.push_back(json_member(key, number));
  return fmt::format("{}: {{{}}}", json_string(name), join(members));
}

std::string name_argument(Arguments arguments, size_t position) {
  if (position >= arguments.size() || is_null(arguments[position])) return {};
  const Value value = to_node(arguments[position]);
  const auto* text = std::get_if<std::string>(&value);
  return text ? *text : literal(value);
}

}  // namespace rsmap
