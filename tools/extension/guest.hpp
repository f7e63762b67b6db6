#pragma once

#include <thread>

#include "api/session.hpp"

namespace rsmap::extension {

/// rsmap on one of the host's connections.
class Guest {
 public:
  explicit Guest(sqlite3* connection);
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;

  /// rsmap(statements, value, ...)
  Value call(const std::vector<Value>& arguments);
  /// From here on the connection owns the guest, and destroys it when it is too far closed to be asked anything.
  void settle();

  [[nodiscard]] const Names& warnings() const { return warnings_; }
  /// SQLite closes no connection that has compiled statements, and gives notice only by disconnecting its virtual
  /// tables. So statements stay compiled between calls only while rsmap_warnings is connected.
  void set_connected(bool connected);

 private:
  Result run(const std::string& statements, const std::vector<Value>& arguments);
  void keep_or_drop_statements();
  bool host_has_interrupted();

  Database database_;
  Names warnings_;
  std::thread::id caller_;
  bool is_connected_ = false;
};

/// Adds the table rsmap_warnings, which holds those of the latest call.
void register_warnings_table(sqlite3* connection, const std::shared_ptr<Guest>& guest);

}  // namespace rsmap::extension
