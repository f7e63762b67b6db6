#pragma once

#include "sql/connection.hpp"

namespace rsmap::extension {

/// An array with an object for each row. A BLOB becomes its bytes in hexadecimal.
std::string rows_as_json(const Result& result);

}  // namespace rsmap::extension
