#include "parse/definitions.hpp"

#include <algorithm>
#include <list>

#include "parse/parser.hpp"

namespace rsmap {
namespace {

struct ParsedDefinition {
  std::string text;
  Node tree;
};

/// Points the nodes at another copy of their text.
void move_views(Node& node, const char* from, const char* to) {
  if (node.text.data()) node.text = {to + (node.text.data() - from), node.text.size()};
  for (Node& child : node.children) move_views(child, from, to);
}

}  // namespace

Node parse_definition(std::string_view text) {
  constexpr size_t most_kept = 32;
  thread_local std::list<ParsedDefinition> kept;
  const auto found = std::find_if(kept.begin(), kept.end(), [&](const auto& one) { return one.text == text; });
  if (found != kept.end()) {
    Node tree = found->tree;
    move_views(tree, found->text.data(), text.data());
    return tree;
  }
  Node tree = parse_statement(text);
  if (kept.size() == most_kept) kept.pop_back();
  ParsedDefinition& copy = kept.emplace_front(ParsedDefinition{std::string(text), tree});
  move_views(copy.tree, text.data(), copy.text.data());
  return tree;
}

}  // namespace rsmap
