#include "shell/pieces.hpp"

#include <algorithm>
#include <rsmap/database.hpp>

#include "numbers.hpp"

namespace rsmap::command {
namespace {

bool looks_like_command(std::string_view line) {
  const size_t dot = line.find_first_not_of(" \t");
  return dot < line.size() && line[dot] == '.' && dot + 1 < line.size() &&
         std::isalpha(static_cast<unsigned char>(line[dot + 1])) != 0;
}

/// The semicolon in front makes a text of comments alone count as finished.
bool is_finished_sql(std::string_view sql) { return Database::is_complete(";" + std::string(sql)); }

}  // namespace

std::vector<Piece> split_into_pieces(std::string_view text) {
  std::vector<Piece> pieces;
  size_t sql_begin = 0;
  int sql_line = 1;
  int number = 1;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1, ++number) {
    end = std::min(text.find('\n', begin), text.size());
    std::string_view line = text.substr(begin, end - begin);
    const std::string_view sql = text.substr(sql_begin, begin - sql_begin);
    if (!looks_like_command(line) || !is_finished_sql(sql)) continue;
    if (!sql.empty()) pieces.push_back({sql, sql_line, false});
    if (line.ends_with('\r')) line.remove_suffix(1);
    pieces.push_back({trim(line), number, true});
    sql_begin = end + 1;
    sql_line = number + 1;
  }
  if (sql_begin < text.size()) pieces.push_back({text.substr(sql_begin), sql_line, false});
  return pieces;
}

bool is_finished(std::string_view text) {
  const std::vector<Piece> pieces = split_into_pieces(text);
  return pieces.empty() || pieces.back().is_command || is_finished_sql(pieces.back().text);
}

}  // namespace rsmap::command
