#pragma once

#include <string_view>

// Just enough of SQL's lexical rules to route a statement, so that plain SQL never pays for the parser.
// Every result is a view into the argument.
namespace rsmap {

bool is_word_byte(char c);
/// The first token, after white space and comments: a word, a quoted run or one mark. Empty at the end of the text.
std::string_view first_word(std::string_view sql);
/// What follows `word`, which lies within `sql`.
std::string_view after(std::string_view word, std::string_view sql);
/// From the first token up to the last before a semicolon; those within a CREATE STEP do not count.
std::string_view first_statement(std::string_view sql);
/// The first token that spells `name`, or an empty view.
std::string_view find_word(std::string_view sql, std::string_view name);

}  // namespace rsmap
