#pragma once

#include <rsmap/database.hpp>

namespace rsmap {

/// Creates the tables that an EVALUATE of the model leaves, without rows, so that a check can go on to what reads them.
void write_empty_report(Database& database, std::string_view model);

}  // namespace rsmap
