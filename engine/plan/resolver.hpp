#pragma once

#include <unordered_map>

#include "catalog/catalog.hpp"
#include "plan/frame.hpp"

namespace rsmap {

class Scope;

/// Finds what every name in a SELECT refers to, and so where variables are read. SQLite's authorizer cannot: it misses
/// USING, natural joins and generated columns. On the way it rewrites the tree's tables to honour the scope.
class Resolver {
 public:
  explicit Resolver(const Catalog& catalog, Scope* scope = nullptr) : catalog_(catalog), scope_(scope) {}

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  /// Throws a Mistake at `where` if there is none.
  const Table& table(std::string_view name, std::string_view schema, std::string_view where);

  /// For steps, in which every variable has a hypothesis' label.
  void read_variables_as_values() { sees_variables_ = false; }
  /// Keeps a tree for as long as the resolver, which remembers nodes by address.
  Node& adopt(Node tree) { return made_nodes_.emplace_back(std::move(tree)); }
  /// The frame that holds a select's WITH clause.
  Frame& open(Node& select, Frame* outer);
  /// A frame with one row of `table` in view.
  Frame& row_of(const Table& table);
  /// Resolves one core of a select, and leaves it to the caller to say where variables may stand.
  Frame& core(Node& core, Frame& outer);
  void expression(Node& node, Frame& frame);
  /// Resolves a select whose rows must be the same in every world. `place` completes "a variable cannot stand ...".
  std::vector<Field> observed_select(Node& select, Frame* outer, std::string_view place);

  /// Null for anything but a column.
  [[nodiscard]] const Binding* binding(const Node& node) const;
  /// The first column that reads a variable, or null. A column that has been given a replacement does not count.
  [[nodiscard]] const Node* first_variable(const Node& node) const;
  void refuse_variables(const Node& node, std::string_view place) const;
  /// Refuses a column that reads a variable by way of a view, subquery or generated column.
  void refuse_hidden_variables(const Node& node) const;
  [[nodiscard]] Comparing comparing(const Node& expression) const;
  /// The same for the values on the right of IN.
  [[nodiscard]] Comparing comparing_members(const Node& subquery) const;
  /// Whether the node is a call of an aggregate function, without OVER.
  [[nodiscard]] bool is_aggregate(const Node& node);
  [[nodiscard]] const Node* first_aggregate(const Node& node) {
    return find_within(node, [&](const Node& part) { return is_aggregate(part); });
  }

 private:
  void sources(Node& list, Frame& frame, bool nullable);
  void source(Node& node, Frame& frame, bool nullable);
  void named_source(Node& name, Source& source, Frame& frame);
  void stored_table(const Table& table, Source& source) const;
  void view(const Table& view, Node& name, Source& source);
  void function_arguments(Node& function, Frame& frame);
  std::string table_sql(const Source& source);
  void render_table(const Source& source);
  std::vector<Field> common_table(CommonTable& table, const Node& reference);
  void merge_columns(const Node& join, const Node& node, Frame& frame, size_t first_right) const;

  std::vector<Field> nested_select(Node& select, Frame* outer, std::string_view place, bool items_are_read,
                                   CommonTable* defining = nullptr);
  std::vector<Field> output(const Frame& frame) const;
  void items(Node& core, Frame& frame);
  void expand_star(const Node& star, Frame& frame);
  void terms(Node& clause, Frame& frame, bool aliases_first);
  void column(Node& node, Frame& frame);
  bool bind(Node& node, Frame& frame);
  bool bind_rowid(Node& node, Source& source);
  void stand_for(Node& node, const SelectItem& item, Frame& frame);
  void subquery(Node& node, Frame& frame);
  [[noreturn]] void refuse(std::string_view where, const Field& field, std::string_view place) const;

  const Catalog& catalog_;
  Scope* scope_;
  std::unordered_map<std::string, Table> tables_;
  std::unordered_map<const Node*, Binding> bindings_;
  std::unordered_map<const Node*, Comparing> subquery_values_;
  std::deque<Frame> frames_;
  std::deque<Node> made_nodes_;
  std::optional<Names> aggregates_;
  /// Counts changes of meaning, so that a view is inlined only if its body had one.
  int rewrites_ = 0;
  int select_depth_ = 0;
  bool sees_variables_ = true;
};

}  // namespace rsmap
