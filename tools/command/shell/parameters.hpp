#pragma once

#include <map>
#include <rsmap/statement.hpp>
#include <set>

#include "support/text.hpp"

namespace rsmap::command {

/// What a value typed on a command line stands for: a number if it is plainly one, NULL, the content of 'quotes', and
/// otherwise the text itself. It is never evaluated.
Value typed_value(std::string_view text);

/// The values for :name, @name and $name in statements.
class NamedParameters {
 public:
  /// Names may come with their mark.
  static bool is_name(std::string_view name);
  void set(std::string_view name, Value value);
  [[nodiscard]] bool has(std::string_view name) const;
  void unset(std::string_view name);
  void clear() { values_.clear(); }

  /// A parameter without a value is an error, where SQLite would read it as NULL.
  void bind(Statement& statement);

  [[nodiscard]] const std::map<std::string, Value>& values() const { return values_; }
  [[nodiscard]] Names unused() const;

 private:
  std::map<std::string, Value> values_;
  std::set<std::string> used_;
};

}  // namespace rsmap::command
