#include "sql/words.hpp"

#include <algorithm>

#include "sql/quote.hpp"

namespace rsmap {
namespace {

size_t past(std::string_view sql, std::string_view closer, size_t from) {
  const size_t found = sql.find(closer, from);
  return found == std::string_view::npos ? sql.size() : found + closer.size();
}

size_t blank_length(std::string_view sql) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (sql.starts_with("--")) return past(sql, "\n", 2);
  if (sql.starts_with("/*")) return past(sql, "*/", 2);
  if (sql.starts_with(byte_order_mark)) return byte_order_mark.size();
  return std::min(sql.find_first_not_of(" \t\r\n\f"), sql.size());
}

}  // namespace

bool is_word_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::string_view first_word(std::string_view sql) {
  while (const size_t length = blank_length(sql)) sql.remove_prefix(length);
  if (sql.empty()) return sql;
  if (sql[0] == '[') return sql.substr(0, past(sql, "]", 1));
  if (sql[0] == '\'' || sql[0] == '"' || sql[0] == '`') {
    size_t end = 0;
    while (end < sql.size() && sql[end] == sql[0]) end = past(sql, sql.substr(0, 1), end + 1);
    return sql.substr(0, end);
  }
  return sql.substr(0, std::max<size_t>(1, std::find_if_not(sql.begin(), sql.end(), is_word_byte) - sql.begin()));
}

std::string_view after(std::string_view word, std::string_view sql) {
  return sql.substr(word.data() + word.size() - sql.data());
}

std::string_view first_statement(std::string_view sql) {
  const char* const begin = first_word(sql).data();
  const char* end = begin;
  bool in_body = false;
  int open_cases = 0;
  int count = 0;
  bool is_step = false;
  for (auto word = first_word(sql); !word.empty() && (word != ";" || in_body); word = first_word(after(word, sql))) {
    const bool follows_dot = end != begin && end[-1] == '.';
    end = word.data() + word.size();
    ++count;
    is_step =
        is_step || ((count == 2 || count == 4) && same_name(word, "STEP") && same_name(first_word(sql), "CREATE"));
    if (!is_step || follows_dot) continue;
    if (same_name(word, "BEGIN")) in_body = true;
    if (same_name(word, "CASE")) ++open_cases;
    if (same_name(word, "END") && open_cases > 0) {
      --open_cases;
    } else if (same_name(word, "END") && first_word(after(word, sql)) == ";") {
      in_body = false;
    }
  }
  return {begin, end};
}

std::string_view find_word(std::string_view sql, std::string_view name) {
  std::string_view word = first_word(sql);
  while (!word.empty() && !same_name(unquote(word), name)) word = first_word(after(word, sql));
  return word;
}

}  // namespace rsmap
