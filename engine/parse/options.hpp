#pragma once

#include <limits>
#include <map>
#include <rsmap/value.hpp>

#include "parse/node.hpp"

namespace rsmap {

/// The value of a `number` node.
double number_of(const Node& number);

/// The `(name = value, ...)` list of a statement. Each accessor checks the value, and is empty if there is none.
class Options {
 public:
  /// Reads the option list among the owner's children, if it has one. Refuses any name that is not `valid`.
  Options(const Node& owner, const Names& valid);

  [[nodiscard]] std::optional<double> number(std::string_view name, double least,
                                             double most = std::numeric_limits<double>::max()) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name, std::int64_t least,
                                                    std::int64_t most = std::numeric_limits<int>::max()) const;
  /// The position in `choices`, as the enumeration that lists them in the same order.
  template <class Enumeration>
  [[nodiscard]] std::optional<Enumeration> choice(std::string_view name, const Names& choices) const {
    const Node* value = find(name);
    return value ? std::optional(static_cast<Enumeration>(position(name, *value, choices))) : std::nullopt;
  }
  [[nodiscard]] std::map<std::string, Value> values() const;

 private:
  [[nodiscard]] const Node* find(std::string_view name) const;
  static int position(std::string_view name, const Node& value, const Names& choices);

  std::map<std::string, const Node*, std::less<>> values_;
};

}  // namespace rsmap
