#pragma once

#include <rsmap/database.hpp>

namespace rsmap {

struct ExportOptions {
  /// A map's name. It may be left empty if the database has only one.
  std::string map;
  /// A SQL condition on the view `place_overview` that chooses the places. Empty chooses them all.
  std::string where;
  /// html, svg, png, labels, geojson, spark-dsg or mask. By default each path's extension says which.
  std::string format;
};

/// Writes a stored map to each path, as `rsmap export` does. It only reads the database. If it throws, every file is
/// as it was.
void export_map(Database& database, const std::vector<std::string>& paths, const ExportOptions& options = {});

/// Traces the table `place_outline` anew for one map, and brings the views up to date. find_places() does so itself.
void describe_places(Database& database, std::int64_t map_id);

}  // namespace rsmap
