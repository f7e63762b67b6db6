#pragma once

#include "sql/connection.hpp"

namespace rsmap {

/// A SQL value that borrows its text or bytes, for loops that run once a row.
struct Datum {
  enum class Type : unsigned char { null, integer, real, text, blob };

  Type type = Type::null;
  std::uint32_t size = 0;
  union {
    std::int64_t integer = 0;
    double real;
    const char* data;
  };

  static Datum of(std::int64_t number) {
    Datum datum{Type::integer};
    datum.integer = number;
    return datum;
  }
  /// Like SQLite, turns NaN into NULL.
  static Datum of(double number) {
    Datum datum{number == number ? Type::real : Type::null};  // NOLINT(misc-redundant-expression)
    datum.real = number;
    return datum;
  }
  static Datum of(bool truth) { return of(static_cast<std::int64_t>(truth)); }
  static Datum of(Type type, std::string_view bytes) {
    Datum datum{type, static_cast<std::uint32_t>(bytes.size())};
    datum.data = bytes.data();
    return datum;
  }
  static Datum of(const Value& value);
  static Datum of(sqlite3_value* value);

  [[nodiscard]] bool is_null() const { return type == Type::null; }
  [[nodiscard]] bool is_number() const { return type == Type::integer || type == Type::real; }
  [[nodiscard]] bool has_bytes() const { return type >= Type::text; }
  [[nodiscard]] double number() const { return type == Type::integer ? static_cast<double>(integer) : real; }
  [[nodiscard]] std::string_view bytes() const { return {data, size}; }
  [[nodiscard]] Value value() const;

  /// Appends a form that is equal for identical values only, and that unpack() reads back.
  void pack(std::string& packed) const;
};

/// Negative, zero or positive, as ORDER BY has them under the binary collation.
int order(const Datum& left, const Datum& right);
inline bool precedes(const Value& left, const Value& right) { return order(Datum::of(left), Datum::of(right)) < 0; }

/// Views into `packed`.
std::vector<Datum> unpack(std::string_view packed);

/// Binds without copying: the datum's bytes must last until the query is next bound or reset.
void bind(Query& query, int index, const Datum& datum);

}  // namespace rsmap
