#pragma once

#include <rsmap/database.hpp>

namespace rsmap {

/// Reads a UAI file into tables, templates and a model.
Reader uai_reader();

}  // namespace rsmap
