#pragma once

#include <map>
#include <rsmap/database.hpp>

// Models only say how to make their rows. To take them away again, the table `map_result` notes which rows a run added
// to the tables that refer to a map, a place or a primitive.
namespace rsmap::sensors {

/// Construct it before a run, and call record() after it.
class ResultWatch {
 public:
  ResultWatch(Database& database, std::int64_t map_id);
  void record();

 private:
  Database& database_;
  std::int64_t map_id_;
  std::map<std::string, std::string> keys_before_;
};

/// Deletes the recorded rows. Other rows that refer to the places stay, since their ids are likely to come back.
void delete_results(Database& database, std::int64_t map_id, bool keep_annotations = false);

/// Carries out ON DELETE for the map's remembered places that did not come back.
void release_lost_places(Database& database, std::int64_t map_id);

/// The tables with rows that neither the import nor a model made, and that replacing the map would delete.
std::vector<std::string> tables_added_to(Database& database, std::int64_t map_id);

}  // namespace rsmap::sensors
