#pragma once

#include <rsmap/database.hpp>

namespace rsmap {

/// Reads CSV and TSV files into a table.
Reader csv_reader();

}  // namespace rsmap
