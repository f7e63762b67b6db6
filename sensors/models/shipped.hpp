#pragma once

#include <map>
#include <string_view>

namespace rsmap::sensors {

/// The files of schema/ and the top level of queries/, by their paths in the source: "queries/indoor.sql".
const std::map<std::string_view, const char*>& shipped_files();

}  // namespace rsmap::sensors
