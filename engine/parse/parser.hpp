#pragma once

#include "parse/node.hpp"

// The nodes are views into the text, which must outlive them. A syntax error is a Mistake.
namespace rsmap {

/// One of rsmap's statements, without its semicolon.
Node parse_statement(std::string_view text);
Node parse_select(std::string_view text);
Node parse_expression(std::string_view text);

}  // namespace rsmap
