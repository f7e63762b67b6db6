#pragma once

#include <deque>

#include "parse/node.hpp"
#include "sql/table.hpp"
#include "support/mistake.hpp"

namespace rsmap {

/// A column that a FROM clause offers.
struct Field {
  std::string name;
  Comparing comparing;
  /// The variable that it is, or is computed from, as a position in the catalog; or -1.
  int variable = -1;
  /// What stands between it and that variable ("the view v"); empty for the variable's own column.
  std::string behind;
  bool in_star = true;
  /// The right-hand column of a USING or NATURAL join, which only a qualified name reaches.
  bool merged = false;
};

/// One table, view, subquery or function in a FROM clause.
struct Source {
  std::string alias;
  std::deque<Field> fields;
  /// Set for a stored table.
  const Table* table = nullptr;
  Node* node = nullptr;

  [[nodiscard]] Field* find(std::string_view name);
  [[nodiscard]] std::string sql(std::string_view column) const;
};

/// A select item; a star gives one for each column.
struct SelectItem {
  Node* expression;
  /// The alias, else the column's name, else the text.
  std::string name;
  bool named;
};

struct Frame;

struct CommonTable {
  std::string name;
  Node* node;
  Frame* frame;
  std::optional<std::vector<Field>> fields;
  bool resolving = false;
};

/// The names that one SELECT, or one WITH clause, brings into view.
struct Frame {
  Frame* outer = nullptr;
  /// Where unqualified tables are found: a view's own schema, or empty for any.
  std::string schema;
  std::deque<CommonTable> common_tables;
  std::deque<Source> sources;
  std::vector<SelectItem> items;
  /// ON clauses, by whether moving them to WHERE would keep the rows the same.
  std::vector<Node*> inner_conditions;
  std::vector<Node*> outer_conditions;
  bool items_in_view = false;
};

/// What a column name refers to.
struct Binding {
  const Source* source;
  const Field* field;
};

class UnknownColumn : public Mistake {
 public:
  UnknownColumn(const Node& column, const Names& valid)
      : Mistake(column.text,
                "no such column: " + join(column.names(), ".") + did_you_mean(join(column.names(), "."), valid)),
        name(column.names().back()) {}
  std::string name;
};

}  // namespace rsmap
