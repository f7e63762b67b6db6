#pragma once

#include "plan/plan.hpp"
#include "warm/row_set.hpp"

namespace rsmap {

/// A row of a branch's query, as the rowid that each of its tables contributes.
using Origin = std::vector<std::int64_t>;

/// A branch whose query is an inner join of stored tables, taken apart so that it can be asked for a few of its rows.
class TracedBranch {
 public:
  /// Adds to the branch's columns what they lack of the origin, and adds its tables to `tables`. Throws CannotReuse for
  /// any other query.
  TracedBranch(const Connection& connection, const std::string& template_name, Branch& branch,
               std::vector<Table>& tables);

  /// For each part of an origin, the table's position. Tables without rowids have no part.
  [[nodiscard]] const std::vector<int>& origin_tables() const { return origin_tables_; }
  /// And the column of the query that holds it.
  [[nodiscard]] const std::vector<size_t>& origin_columns() const { return origin_columns_; }
  /// The rows that involve any of `changed`. Throws CannotReuse if there are more than `most`.
  [[nodiscard]] std::set<Origin> involving(const Connection& connection, const RowSets& changed, size_t most) const;
  /// The branch's query for these rows alone.
  [[nodiscard]] std::string query(const std::set<Origin>& origins) const;

 private:
  /// A column of another source that must equal one of this source's.
  struct Partner {
    std::string column;
    /// The SELECT of this source's column.
    std::string values;
    bool equals_rowid;
  };

  struct Source {
    std::string alias;
    int table;
    /// As SQL; empty if the table has none.
    std::string rowid;
    std::vector<Partner> partners;
  };

  void add_source(const Connection& connection, Node& node, std::vector<Table>& tables);
  void add_partners(Node& clause, const std::vector<Table>& tables);

  std::vector<Source> sources_;
  std::vector<int> origin_tables_;
  std::vector<size_t> origin_columns_;
  Names rowids_;
  std::string columns_;
  std::string from_;
  std::string where_ = "1";
};

/// The position of a table in `tables`, to which it is added if need be.
int position_of_table(const Connection& connection, const Table& table, std::vector<Table>& tables);

}  // namespace rsmap
