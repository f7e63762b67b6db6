#pragma once

#include "sql/table.hpp"
#include "warm/row_set.hpp"

namespace rsmap {

/// Notes which rows of some tables the connection changes, for as long as it lives. A connection can have only one.
class ChangeLog {
 public:
  /// Call it within the transaction of an INFER, after its last write.
  ChangeLog(const Connection& connection, const std::vector<Table>& tables);
  ChangeLog(const ChangeLog&) = delete;
  ChangeLog& operator=(const ChangeLog&) = delete;
  ~ChangeLog();

  /// Every row that may differ from what it was, a change that was rolled back included. Empty if anything else that
  /// the results rest on may have changed.
  [[nodiscard]] std::optional<RowSets> changed_rows() const;

 private:
  void note(std::string_view table, int operation, std::int64_t old_rowid, std::int64_t new_rowid) noexcept;

  const Connection& connection_;
  Names followed_;
  /// Tables in which any change is one too many.
  Names frozen_;
  std::vector<std::vector<Value>> stamp_;
  RowSets rows_;
  bool lost_track_ = false;
};

/// Whether the table holds definitions or weights, by its name.
bool is_catalog_table(std::string_view name);

}  // namespace rsmap
