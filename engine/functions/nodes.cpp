#include "functions/nodes.hpp"

#include <algorithm>
#include <cmath>

namespace rsmap {

Value to_node(sqlite3_value* value) {
  if (sqlite3_value_type(value) == SQLITE_FLOAT) {
    const double real = sqlite3_value_double(value);
    if (real == std::trunc(real) && real >= -0x1p63 && real < 0x1p63) return static_cast<std::int64_t>(real);
  }
  return to_value(value);
}

bool node_less(const Value& a, const Value& b) {
  const auto* integer_a = std::get_if<std::int64_t>(&a);
  const auto* integer_b = std::get_if<std::int64_t>(&b);
  if (integer_a && integer_b) return *integer_a < *integer_b;
  if (integer_a && std::holds_alternative<double>(b)) return static_cast<long double>(*integer_a) < std::get<double>(b);
  if (integer_b && std::holds_alternative<double>(a)) return std::get<double>(a) < static_cast<long double>(*integer_b);
  // Value lists its types in SQL's order.
  if (a.index() != b.index()) return a.index() < b.index();
  if (const auto* real = std::get_if<double>(&a)) return *real < std::get<double>(b);
  if (const auto* text = std::get_if<std::string>(&a)) return *text < std::get<std::string>(b);
  return std::holds_alternative<Blob>(a) && std::get<Blob>(a) < std::get<Blob>(b);
}

std::optional<NodeIndex> find_node(const Nodes& nodes, const Value& node) {
  const auto found = std::lower_bound(nodes.begin(), nodes.end(), node, node_less);
  if (found == nodes.end() || *found != node) return std::nullopt;
  return found - nodes.begin();
}

size_t NodeNumbering::Hash::operator()(const Value& node) const noexcept {
  if (const auto* integer = std::get_if<std::int64_t>(&node)) return *integer;
  if (const auto* real = std::get_if<double>(&node)) return std::hash<double>()(*real);
  if (const auto* text = std::get_if<std::string>(&node)) return std::hash<std::string>()(*text);
  const auto* blob = std::get_if<Blob>(&node);
  return blob ? std::hash<std::string_view>()({reinterpret_cast<const char*>(blob->data()), blob->size()}) : 0;
}

NodeNumbering::Sorted NodeNumbering::sorted() const {
  // Integers are sorted as copies, without following a pointer for each comparison.
  struct Entry {
    std::optional<std::int64_t> integer;
    const std::pair<const Value, NodeIndex>* arrival;
  };
  std::vector<Entry> entries(size());
  for (const auto& arrival : arrivals_) {
    const auto* integer = std::get_if<std::int64_t>(&arrival.first);
    entries[arrival.second] = {integer ? std::optional(*integer) : std::nullopt, &arrival};
  }
  std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.integer && b.integer ? *a.integer < *b.integer : node_less(a.arrival->first, b.arrival->first);
  });
  Sorted result{{}, std::vector<NodeIndex>(size())};
  result.nodes.reserve(size());
  for (const Entry& entry : entries) {
    result.positions[entry.arrival->second] = result.nodes.size();
    result.nodes.push_back(entry.arrival->first);
  }
  return result;
}

}  // namespace rsmap
