#pragma once

#include "shell/shell.hpp"

namespace rsmap::command {

/// The names that a database knows, as they are stored.
class Vocabulary {
 public:
  explicit Vocabulary(Shell& shell) : shell_(shell) {}

  /// Tables and views.
  Names tables() { return shell_.texts("SELECT name FROM pragma_table_list WHERE name NOT GLOB 'sqlite_*'"); }
  Names table_functions() { return shell_.texts("SELECT name FROM pragma_module_list WHERE name NOT GLOB 'fts*'"); }
  Names functions() {
    return shell_.texts("SELECT name FROM pragma_function_list WHERE name GLOB '[a-z]*' AND name NOT GLOB 'rs_*'");
  }
  Names columns(const std::string& table) {
    return shell_.texts("SELECT name FROM pragma_table_xinfo(?) WHERE hidden <> 1", {table});
  }
  /// `kind` is domain, template, step or model.
  Names defined(const std::string& kind) { return from_catalog("SELECT name FROM rs_" + kind); }
  /// As table.column.
  Names variables() { return from_catalog("SELECT table_name || '.' || column_name FROM rs_variable"); }
  Names variable_tables() { return from_catalog("SELECT table_name FROM rs_variable"); }
  /// Those of the variables with that column name; if there are none, all.
  Names labels(const std::string& column = "") {
    return from_catalog(
        "WITH own AS (SELECT definition FROM rs_variable WHERE column_name = ?) "
        "SELECT label FROM rs_domain WHERE typeof(label) = 'text' AND (name IN own OR NOT EXISTS (SELECT * FROM own))",
        {column});
  }

 private:
  Names from_catalog(const std::string& sql, const std::vector<Value>& values = {}) {
    return shell_.has_catalog() ? shell_.texts(sql, values) : Names{};
  }

  Shell& shell_;
};

}  // namespace rsmap::command
