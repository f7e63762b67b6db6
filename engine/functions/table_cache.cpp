#include "functions/table_cache.hpp"

#include <algorithm>

#include "functions/packing.hpp"

namespace rsmap {
namespace {

Value identity_of(sqlite3_value* argument) {
  if (sqlite3_value_type(argument) != SQLITE_BLOB) return to_value(argument);
  const std::string_view bytes = fingerprint(bytes_of(argument));
  return Blob(bytes.begin(), bytes.end());
}

bool is_numeric_text(const Value& node) {
  const auto* text = std::get_if<std::string>(&node);
  return text && text->find_first_not_of("0123456789+-.eE \t\n\v\f\r") == std::string::npos &&
         text->find_first_of("0123456789") != std::string::npos;
}

}  // namespace

std::pair<NodeIndex, NodeIndex> ComputedTable::candidates(sqlite3_value* value) const {
  const int type = sqlite3_value_type(value);
  if (has_numeric_text && (type == SQLITE_INTEGER || type == SQLITE_FLOAT)) return {0, table->nodes().size()};
  const auto found = find_node(table->nodes(), to_node(value));
  if (!found) return {0, 0};
  return {*found, *found + 1};
}

std::shared_ptr<const ComputedTable> TableCache::get(const TableFunction& function, Arguments arguments) {
  constexpr size_t capacity = 4;
  std::vector<Value> key;
  for (sqlite3_value* argument : arguments) key.push_back(identity_of(argument));
  const auto found = std::find_if(recent_.begin(), recent_.end(), [&](const auto& kept) { return kept.first == key; });
  if (found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
    return found->second;
  }
  auto computed = std::make_shared<ComputedTable>();
  computed->table = function.compute(arguments);
  const Nodes& nodes = computed->table->nodes();
  computed->has_numeric_text = std::any_of(nodes.begin(), nodes.end(), is_numeric_text);
  if (recent_.size() == capacity) recent_.pop_back();
  return recent_.emplace_front(std::move(key), std::move(computed)).second;
}

}  // namespace rsmap
