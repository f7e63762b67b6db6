// What Resolver can say about an expression once it is resolved.
#include "plan/resolver.hpp"

namespace rsmap {

const Binding* Resolver::binding(const Node& node) const {
  const auto found = node.kind == Kind::column ? bindings_.find(&node) : bindings_.end();
  return found == bindings_.end() ? nullptr : &found->second;
}

const Node* Resolver::first_variable(const Node& node) const {
  if (const Binding* column = binding(node)) return column->field->variable >= 0 && !node.replacement ? &node : nullptr;
  if (node.kind == Kind::select) return nullptr;  // it was checked when it was resolved
  for (const Node& child : node.children) {
    if (const Node* found = first_variable(child)) return found;
  }
  return nullptr;
}

void Resolver::refuse(std::string_view where, const Field& field, std::string_view place) const {
  const std::string name = catalog_.variables()[field.variable].name();
  if (field.behind.empty()) fail_at(where, "the variable {} cannot be read {}", name, place);
  fail_at(where, "the variable {} cannot be read through {}; join its table directly", name, field.behind);
}

void Resolver::refuse_variables(const Node& node, std::string_view place) const {
  if (const Node* read = first_variable(node)) refuse(read->text, *binding(*read)->field, place);
}

void Resolver::refuse_hidden_variables(const Node& node) const {
  const Binding* column = binding(node);
  if (column && column->field->variable >= 0 && !column->field->behind.empty()) refuse(node.text, *column->field, {});
  if (node.kind == Kind::select) return;
  for (const Node& child : node.children) refuse_hidden_variables(child);
}

Comparing Resolver::comparing(const Node& expression) const {
  const Node& node = unbracketed(expression);
  if (const Binding* column = binding(node)) return column->field->comparing;
  if (const auto found = subquery_values_.find(&node); found != subquery_values_.end()) {
    return {found->second.affinity};
  }
  if (node.kind == Kind::operand && node.words == "COLLATE") {
    return {comparing(node.children[0]).affinity, node.children[1].content(), true};
  }
  if (node.kind == Kind::cast || (node.kind == Kind::operand && node.words == "+" && node.children.size() == 1)) {
    Comparing result = comparing(node.children[0]);
    result.affinity = node.kind == Kind::cast ? affinity_of(node.children[1].text) : Affinity::none;
    return result;
  }
  for (const Node& child : node.children) {
    const Comparing inner = child.kind == Kind::select ? Comparing{} : comparing(child);
    if (inner.explicit_collation) return {Affinity::none, inner.collation, true};
  }
  return {};
}

Comparing Resolver::comparing_members(const Node& subquery) const { return subquery_values_.at(&subquery); }

bool Resolver::is_aggregate(const Node& node) {
  if (node.kind != Kind::call || node.find(Kind::over)) return false;
  if (!aggregates_)
    aggregates_ = catalog_.connection().texts("SELECT name FROM pragma_function_list WHERE type <> 's'");
  const bool is_scalar_form = find_name({"min", "max"}, node.content()) >= 0 && arguments(node).size() > 1;
  return !is_scalar_form && find_name(*aggregates_, node.content()) >= 0;
}

}  // namespace rsmap
