#pragma once

#include <memory>
#include <rsmap/value.hpp>
#include <string_view>
#include <type_traits>

namespace rsmap {

class Cursor;

/// One prepared statement, plain or extended. It must not outlive its Database.
class Statement {
 public:
  explicit Statement(std::unique_ptr<Cursor> cursor);
  Statement(Statement&&) noexcept;
  Statement& operator=(Statement&&) noexcept;
  ~Statement();

  /// Sets parameter `index`, counted from 1 as in SQL.
  void bind(int index, const Value& value);

  /// Rewinds, then binds `values` to the parameters in order.
  template <class... Values>
  Statement& with(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, to_value(values)), ...);
    return *this;
  }

  /// Runs up to the next row. Returns false when there is none left.
  bool step();
  /// Runs to the end, ignoring any rows.
  void finish();
  void reset();

  /// Columns count from 0. Their names are known after the first step().
  [[nodiscard]] std::vector<std::string> columns() const;
  [[nodiscard]] Value value(int column) const;
  [[nodiscard]] bool is_null(int column) const;
  /// These convert as SQL's CAST does; NULL gives 0 or the empty string.
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::string text(int column) const;

 private:
  template <class T>
  static Value to_value(const T& value) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<std::int64_t>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<double>(value);
    } else if constexpr (std::is_same_v<T, std::string_view>) {
      return std::string(value);
    } else {
      return value;
    }
  }

  std::unique_ptr<Cursor> cursor_;
};

}  // namespace rsmap
