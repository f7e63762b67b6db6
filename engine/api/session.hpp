#pragma once

#include <atomic>
#include <rsmap/database.hpp>

#include "sql/connection.hpp"

namespace rsmap {

struct PreviousRun;

/// All the state behind one Database.
struct Session {
  Session(Database& owner, const std::string& path) : owner(&owner), connection(path) {}

  Database* owner;
  Connection connection;
  std::vector<Reader> readers;
  std::function<void(const std::string&)> on_warning;
  std::function<void(const std::string&)> on_progress;
  std::atomic<bool> interrupted = false;
  /// How many scripts and statements are under way, one inside another.
  std::atomic<int> depth = 0;
  /// What the latest INFER left for a warm one, or null. It watches the connection, so it must be destroyed first.
  std::shared_ptr<PreviousRun> previous_run;
};

/// Marks a script or statement as under way. An interruption lasts until the outermost has ended.
class Running {
 public:
  explicit Running(Session& session) : session_(session) {
    if (session_.depth++ == 0) session_.interrupted = false;
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() { --session_.depth; }

 private:
  Session& session_;
};

}  // namespace rsmap
