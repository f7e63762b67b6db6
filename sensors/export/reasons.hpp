#pragma once

#include <map>
#include <rsmap/database.hpp>

namespace rsmap::sensors {

/// What one template says of a cell, given the same neighbours.
struct Reason {
  std::string source;
  std::string neighbours;
  /// In log-odds.
  double total = 0;
  std::vector<std::pair<std::string, double>> features;
};

/// What a model believes of one row's type.
struct Verdict {
  /// The likeliest first.
  std::vector<std::pair<std::string, double>> beliefs;
  /// The reasons weigh `label` against `versus`. There are none if they are unknown.
  std::string label;
  std::string versus;
  std::vector<Reason> reasons;
};

using Verdicts = std::map<std::int64_t, Verdict>;

/// The beliefs of the map's rows in `table` whose type was inferred.
Verdicts read_beliefs(Database& database, const std::string& table, std::int64_t map_id);

/// Adds the reasons for those of `ids` that have beliefs. It warns of any that the database no longer bears out.
void add_reasons(Database& database, const std::string& table, std::vector<std::int64_t> ids, Verdicts& verdicts);

/// Fills the table place_reason for a map whose model has just run.
void keep_place_reasons(Database& database, std::int64_t map_id);

}  // namespace rsmap::sensors
