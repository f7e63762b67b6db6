#pragma once

#include <rsmap/value.hpp>
#include <string_view>

#include "support/text.hpp"

namespace rsmap {

/// A name as SQL. Backticks, because SQLite reads an unknown "name" as a string.
std::string quote_name(std::string_view name);
std::string quote_names(const Names& names);
/// A name as a person would type it: quoted only if it has to be.
std::string readable_name(std::string_view name);
/// A value as a SQL literal that reads back as the same value.
std::string literal(const Value& value);
/// The content of a name or string token, quoted or not.
std::string unquote(std::string_view token);

}  // namespace rsmap
