#pragma once

#include "parse/node.hpp"

namespace rsmap {

/// As parse_statement(), for a stored definition. Those are planned again and again, so each thread keeps the latest.
Node parse_definition(std::string_view text);

}  // namespace rsmap
