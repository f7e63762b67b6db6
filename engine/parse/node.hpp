#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace rsmap {

// clang-format off
#define RSMAP_GRAMMAR_RULES(X) \
  X(statement) X(stored_select) X(stored_expression) X(create_domain) X(alter_domain) X(create_variable) \
  X(create_template) X(create_model) X(next_stage) X(keep) X(create_step) X(insert) X(on_conflict) X(drop) \
  X(or_replace) X(backend) X(infer) X(learn) X(evaluate) X(folds) X(scoring) X(explain) X(hiding) X(hidden) \
  X(option_list) X(option) X(import_file) X(export_model) X(select) X(with_clause) X(cte) X(compound) X(core) X(item) \
  X(star) X(sources) X(join) X(source) X(table) X(index_hint) X(on) X(where) X(group_by) X(having) X(windows) \
  X(window) X(order_by) X(limit) X(expr) X(predicate) X(operand) X(literal) X(cast) X(type_name) X(call) X(over) \
  X(column) X(case_of) X(exists) X(subquery) X(tuple) X(name_list) X(alias) X(name) X(soft_keyword) X(number) \
  X(string)
// clang-format on

/// The rules of grammar/Rsmap.g4.
enum class Kind {
#define RSMAP_ENUMERATOR(rule) rule,
  RSMAP_GRAMMAR_RULES(RSMAP_ENUMERATOR)
#undef RSMAP_ENUMERATOR
};

/// One match of a grammar rule. An expr, predicate or operand without an operator of its own is left out of the tree.
struct Node {
  Kind kind{};
  /// A view into the parsed text.
  std::string_view text;
  /// The rule's own keywords and operators, in upper case and without brackets or commas: "NOT BETWEEN AND".
  std::string words;
  std::vector<Node> children;
  /// What sql() gives in place of the text.
  std::optional<std::string> replacement;
  /// The text is an alias or position, and the only child is a copy of the select item that it stands for.
  bool stands_for_item = false;

  [[nodiscard]] bool has(std::string_view word) const;
  /// The first child of that kind, or null.
  [[nodiscard]] const Node* find(Kind wanted) const;
  [[nodiscard]] Node* find(Kind wanted);
  [[nodiscard]] std::vector<const Node*> all(Kind wanted) const;
  [[nodiscard]] std::vector<Node*> all(Kind wanted);
  /// What a name, alias or string says, without its quotes.
  [[nodiscard]] std::string content() const;
  /// The content of each child that is a name.
  [[nodiscard]] Names names() const;
  /// The text, with every replacement made.
  [[nodiscard]] std::string sql() const;
};

/// The first node that satisfies `test`, not looking into subqueries.
template <class Test>
const Node* find_within(const Node& node, const Test& test) {
  if (test(node)) return &node;
  for (const Node& child : node.children) {
    if (const Node* found = child.kind == Kind::select ? nullptr : find_within(child, test)) return found;
  }
  return nullptr;
}

/// The expression without its enclosing brackets.
const Node& unbracketed(const Node& expression);
Node& unbracketed(Node& expression);
/// The arguments of a call, without its FILTER and OVER.
std::vector<const Node*> arguments(const Node& call);
/// The operands of a chain of ANDs.
std::vector<Node*> conjuncts(Node& condition);

}  // namespace rsmap
