#pragma once

#include <sqlite3.h>

#include <rsmap/database.hpp>

namespace rsmap::sensors {

/// Switches foreign keys on or off while it lives. Unlike the pragma, it works inside a transaction.
class ForeignKeySwitch {
 public:
  ForeignKeySwitch(Database& database, bool on) : handle_(database.handle()) {
    sqlite3_db_config(handle_, SQLITE_DBCONFIG_ENABLE_FKEY, -1, &were_on_);
    sqlite3_db_config(handle_, SQLITE_DBCONFIG_ENABLE_FKEY, on ? 1 : 0, nullptr);
  }
  ForeignKeySwitch(const ForeignKeySwitch&) = delete;
  ForeignKeySwitch& operator=(const ForeignKeySwitch&) = delete;
  ~ForeignKeySwitch() { sqlite3_db_config(handle_, SQLITE_DBCONFIG_ENABLE_FKEY, were_on_, nullptr); }

 private:
  sqlite3* handle_;
  int were_on_ = 0;
};

/// A column that refers to another table. The names are quoted.
struct Referrer {
  std::string table;
  std::string column;
  std::string on_delete;
};

inline std::vector<Referrer> referrers_of(Database& database, const std::string& parent) {
  std::vector<Referrer> referrers;
  Statement keys = database.prepare(R"(
    SELECT format('"%w"', t.name), format('"%w"', k."from"), k.on_delete
    FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
    WHERE t.type = 'table' AND t.sql LIKE '%REFERENCES%' AND k."table" = ? COLLATE NOCASE)");
  for (keys.with(parent); keys.step();) referrers.push_back({keys.text(0), keys.text(1), keys.text(2)});
  return referrers;
}

}  // namespace rsmap::sensors
