#pragma once

#include <atomic>
#include <rsmap/database.hpp>

#include "sql/connection.hpp"

namespace rsmap {

/// All the state behind one Database.
struct Session {
  Session(Database& owner, const std::string& path) : owner(&owner), connection(path) {}

  Database* owner;
  Connection connection;
  std::vector<Reader> readers;
  std::function<void(const std::string&)> on_warning;
  std::function<void(const std::string&)> on_progress;
  std::atomic<bool> interrupted = false;
};

}  // namespace rsmap
