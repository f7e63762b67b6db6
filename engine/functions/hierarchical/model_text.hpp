#pragma once

#include <map>
#include <optional>

#include "functions/arguments.hpp"

namespace rsmap {

using NumberByName = std::map<std::string, double>;

/// A JSON object whose members are numbers, or objects of numbers.
class ModelText {
 public:
  /// `family` is the prefix of the functions that make such a model, for messages.
  ModelText(sqlite3* handle, sqlite3_value* json, std::string_view family);

  /// Each refuses a number below `least`. A member that is absent is an error, unless it is an object.
  [[nodiscard]] double number(const std::string& name, double least) const;
  [[nodiscard]] NumberByName numbers(const std::string& name, double least) const;
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  std::string_view family_;
  NumberByName numbers_;
  std::map<std::string, NumberByName> objects_;
};

/// `"name": value`
std::string json_member(std::string_view name, double number);
std::string json_member(std::string_view name, const NumberByName& numbers);

/// The name under which a model lists the group or value in that argument. It is empty for NULL, or if there is none.
std::string name_argument(Arguments arguments, size_t position);

}  // namespace rsmap
