#pragma once

#include <memory>
#include <rsmap/conversion.hpp>
#include <rsmap/error.hpp>
#include <tuple>
#include <utility>

namespace rsmap {

class Cursor;

/// One prepared statement, plain or extended. It must not be used once its Database is gone.
class Statement {
 public:
  explicit Statement(std::unique_ptr<Cursor> cursor);
  Statement(Statement&&) noexcept;
  Statement& operator=(Statement&&) noexcept;
  ~Statement();

  /// Its text, from its first word on.
  [[nodiscard]] std::string_view sql() const;
  /// Whether it can change the database.
  [[nodiscard]] bool writes() const;

  /// Parameters are written ?, ?3, :name, @name or $name, and count from 1, as in SQLite.
  [[nodiscard]] int parameter_count() const;
  /// As written, with its mark: ":name". Empty for a bare ?.
  [[nodiscard]] std::string parameter_name(int index) const;

  /// Rewinds, and sets a parameter, which keeps its value from run to run.
  template <class T>
  Statement& bind(int index, const T& value) {
    return bind_value(index, as_value(value));
  }
  /// The name may lack its mark.
  template <class T>
  Statement& bind(std::string_view name, const T& value) {
    return bind_value(name, as_value(value));
  }
  /// Rewinds, then binds `values` to the parameters in order.
  template <class... Values>
  Statement& with(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
    return *this;
  }

  /// Runs up to the next row. Returns false when there is none left.
  bool step();
  /// Runs to the end, ignoring any rows.
  void finish();
  /// Runs to the end, and returns the rows that step() has not yet given.
  Result result();
  /// The same, with a C++ type for each column.
  template <class... Types>
  std::vector<std::tuple<Types...>> rows() {
    std::vector<std::tuple<Types...>> all;
    while (step()) all.push_back(row<Types...>());
    return all;
  }
  void reset();

  /// Columns count from 0. Their names are known after the first step().
  [[nodiscard]] std::vector<std::string> columns() const;
  [[nodiscard]] Value value(int column) const;
  [[nodiscard]] bool is_null(int column) const;
  /// These convert as SQL's CAST does; NULL gives 0 or the empty string.
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::string text(int column) const;

  /// These convert as value_as() does, so a value of another type is an error that names the column.
  template <class T>
  [[nodiscard]] T get(int column) const {
    Value found = value(column);
    try {
      return value_as<T>(std::move(found));
    } catch (const Error& error) {
      throw Error("column " + columns()[static_cast<std::size_t>(column)] + ": " + error.what());
    }
  }
  template <class... Types>
  [[nodiscard]] std::tuple<Types...> row() const {
    require_width(sizeof...(Types));
    return row_at<Types...>(std::make_integer_sequence<int, sizeof...(Types)>());
  }

 private:
  template <class... Types, int... positions>
  [[nodiscard]] std::tuple<Types...> row_at(std::integer_sequence<int, positions...> /*positions*/) const {
    return {get<Types>(positions)...};
  }
  Statement& bind_value(int index, const Value& value);
  Statement& bind_value(std::string_view name, const Value& value);
  void require_width(int count) const;

  std::unique_ptr<Cursor> cursor_;
};

}  // namespace rsmap
