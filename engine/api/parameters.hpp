#pragma once

#include <optional>

#include "sql/connection.hpp"

namespace rsmap {

/// The parameters of an extended statement. Each value goes into the text as a literal, so it may stand wherever one
/// may, and a definition that is stored needs no parameters to run.
class ParameterisedText {
 public:
  /// Numbers the parameters as SQLite does. The text must outlive it.
  explicit ParameterisedText(std::string_view text);

  [[nodiscard]] int count() const { return static_cast<int>(parameters_.size()); }
  [[nodiscard]] std::string name(int index) const { return std::string(parameters_[index - 1].name); }
  void bind(int index, const Value& value) { parameters_[index - 1].value = value; }

  /// The text with its values, until the next call. A parameter without one is a Mistake.
  std::string_view fill(const Connection& connection);
  /// The part of the original that a part of the filled text came from. Any other view is returned as it is.
  [[nodiscard]] std::string_view origin(std::string_view where) const;

 private:
  struct Parameter {
    std::string_view name;
    std::optional<Value> value;
  };
  struct Use {
    std::string_view token;
    size_t parameter;
    /// Where its literal lies in the filled text.
    size_t begin = 0;
    size_t end = 0;
  };

  void add_use(std::string_view token);

  std::string_view text_;
  std::vector<Parameter> parameters_;
  std::vector<Use> uses_;
  std::string filled_;
};

}  // namespace rsmap
