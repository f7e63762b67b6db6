#pragma once

#include <filesystem>
#include <optional>
#include <rsmap/database.hpp>

#include "import/importer.hpp"

namespace rsmap::sensors {

/// One import, as it passes from importer to importer. The schema exists, and the caller provides the transaction.
struct ImportJob {
  Database& database;
  Import request;
  /// Set by the importer that makes the map.
  std::int64_t map_id = 0;
  /// Every file that was read, so that no output overwrites one.
  std::vector<std::filesystem::path> files;

  [[nodiscard]] std::optional<double> number(const std::string& option) const;
  /// Empty if the option was not given.
  [[nodiscard]] std::string text(const std::string& option) const;
};

/// A constant of this type, at namespace scope, gives an Importer its function.
struct ImportFunction {
  ImportFunction(std::string_view importer, void (*function)(ImportJob&)) noexcept;
};

/// Runs the importers that are wanted. A map of the request's name is replaced, unless they only add to it.
void run_import(ImportJob& job);

bool is_wanted(const Importer& importer, const Import& request);

/// Whether the request makes a map, rather than adds to a stored one.
bool makes_map(const Import& request);

/// What to call a file's map: its name less the extension, or that of a bag's folder.
std::string map_name_for(const std::filesystem::path& path);

}  // namespace rsmap::sensors
