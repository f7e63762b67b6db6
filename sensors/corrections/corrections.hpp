#pragma once

#include <functional>
#include <rsmap/database.hpp>

// What lasts from one run of a map's models to the next: its places' ids, and its user's corrections.
// The caller provides the schema and the transaction.
namespace rsmap::sensors {

/// Removes the results of the map's last run, and calls `run_models`, which also traces the outlines. That is called
/// again if the models lose a place that the user cares about. Warns of each correction that fits nothing.
void run_with_corrections(Database& database, std::int64_t map_id, const std::function<void()>& run_models);

/// As delete_map(), for a map whose id is about to be used again.
void delete_map_but_corrections(Database& database, std::int64_t map_id);

/// Brings the map's annotations up to date with its corrections. For a model that `makes_places`, they are the only
/// results that stay.
void prepare_to_train(Database& database, std::int64_t map_id, bool makes_places);

}  // namespace rsmap::sensors
