#pragma once

#include <optional>

#include "sql/connection.hpp"

namespace rsmap {

/// How SQLite converts a value before storing or comparing it. Expressions other than columns and casts have `none`.
enum class Affinity { none, blob, text, numeric, integer, real };

Affinity affinity_of(std::string_view declared_type);

/// What decides how a value compares.
struct Comparing {
  Affinity affinity = Affinity::none;
  /// Empty for an expression that is no column.
  std::string collation;
  /// A COLLATE operator outranks a column's own collation.
  bool explicit_collation = false;
};

struct Column {
  std::string name;
  std::string type;
  Comparing comparing;
  bool generated = false;
  /// Left out of `*`: the arguments of a table-valued function.
  bool hidden = false;

  /// A column definition that stores and compares values as this one does.
  [[nodiscard]] std::string declared_as(std::string_view new_name) const;
};

/// A table, view or table-valued function, as SQLite describes it.
struct Table {
  std::string schema;
  std::string name;
  bool is_view = false;
  bool has_rowid = false;
  /// Whether the key is a single INTEGER column that stands for the rowid.
  bool key_is_rowid = false;
  /// Its CREATE statement.
  std::string sql;
  std::vector<Column> columns;
  /// The positions of the primary key's columns, in the key's order.
  std::vector<int> key;

  [[nodiscard]] std::string qualified_name() const;
  [[nodiscard]] Names column_names() const;
  [[nodiscard]] Names key_names() const;
  [[nodiscard]] int find(std::string_view column) const { return find_name(column_names(), column); }
  /// The columns that a generated column is computed from, directly or not.
  [[nodiscard]] std::vector<int> sources_of(int generated) const;
};

/// Looks the name up as SQLite would; an empty `schema` means any.
std::optional<Table> describe_table(const Connection& connection, std::string_view name, std::string_view schema = {});
bool has_table(const Connection& connection, std::string_view name);
Names table_names(const Connection& connection);

}  // namespace rsmap
