#include "parse/node.hpp"

#include <utility>

#include "sql/quote.hpp"

namespace rsmap {
namespace {

template <class Parent>
std::vector<Parent*> children_of_kind(Parent& parent, Kind wanted) {
  std::vector<Parent*> found;
  for (Parent& child : parent.children) {
    if (child.kind == wanted) found.push_back(&child);
  }
  return found;
}

}  // namespace

bool Node::has(std::string_view word) const {
  return (" " + words + " ").find(" " + std::string(word) + " ") != std::string::npos;
}

const Node* Node::find(Kind wanted) const {
  for (const Node& child : children) {
    if (child.kind == wanted) return &child;
  }
  return nullptr;
}

Node* Node::find(Kind wanted) { return const_cast<Node*>(std::as_const(*this).find(wanted)); }
std::vector<const Node*> Node::all(Kind wanted) const { return children_of_kind(*this, wanted); }
std::vector<Node*> Node::all(Kind wanted) { return children_of_kind(*this, wanted); }

std::string Node::content() const { return children.empty() ? unquote(text) : children[0].content(); }

Names Node::names() const {
  Names result;
  for (const Node* name : all(Kind::name)) result.push_back(name->content());
  return result;
}

std::string Node::sql() const {
  if (replacement) return *replacement;
  if (stands_for_item) return "(" + children[0].sql() + ")";
  std::string result;
  const char* copied = text.data();
  for (const Node& child : children) {
    result.append(copied, child.text.data());
    result += child.sql();
    copied = child.text.data() + child.text.size();
  }
  return result.append(copied, text.data() + text.size());
}

const Node& unbracketed(const Node& expression) {
  const bool brackets = expression.kind == Kind::tuple && expression.children.size() == 1;
  return brackets ? unbracketed(expression.children[0]) : expression;
}

Node& unbracketed(Node& expression) { return const_cast<Node&>(unbracketed(std::as_const(expression))); }

std::vector<const Node*> arguments(const Node& call) {
  std::vector<const Node*> result;
  for (const Node& child : call.children) {
    if (child.kind != Kind::name && child.kind != Kind::where && child.kind != Kind::over) result.push_back(&child);
  }
  return result;
}

std::vector<Node*> conjuncts(Node& condition) {
  Node& bare = unbracketed(condition);
  if (bare.kind != Kind::expr || bare.words != "AND") return {&condition};
  std::vector<Node*> result = conjuncts(bare.children[0]);
  for (Node* conjunct : conjuncts(bare.children[1])) result.push_back(conjunct);
  return result;
}

}  // namespace rsmap
