#include "sql/datum.hpp"

#include <cstring>

namespace rsmap {

Datum Datum::of(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return of(*integer);
  if (const auto* real = std::get_if<double>(&value)) return of(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return of(Type::text, *text);
  const auto* blob = std::get_if<Blob>(&value);
  return blob ? of(Type::blob, {reinterpret_cast<const char*>(blob->data()), blob->size()}) : Datum{};
}

Datum Datum::of(sqlite3_value* value) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      return of(static_cast<std::int64_t>(sqlite3_value_int64(value)));
    case SQLITE_FLOAT:
      return of(sqlite3_value_double(value));
    case SQLITE_TEXT:
      return of(Type::text, text_of(value));
    case SQLITE_BLOB: {
      const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
      return of(Type::blob, {bytes, static_cast<size_t>(sqlite3_value_bytes(value))});
    }
    default:
      return {};
  }
}

Value Datum::value() const {
  switch (type) {
    case Type::integer:
      return integer;
    case Type::real:
      return real;
    case Type::text:
      return std::string(bytes());
    case Type::blob:
      return Blob(data, data + size);
    default:
      return nullptr;
  }
}

void Datum::pack(std::string& packed) const {
  packed += static_cast<char>(type);
  if (is_number()) packed.append(reinterpret_cast<const char*>(&integer), sizeof integer);
  if (has_bytes()) packed.append(reinterpret_cast<const char*>(&size), sizeof size).append(bytes());
}

int order(const Datum& left, const Datum& right) {
  const auto sign = [](auto a, auto b) { return a < b ? -1 : b < a ? 1 : 0; };
  const auto exact = [](const Datum& x) {
    return x.type == Datum::Type::integer ? static_cast<long double>(x.integer) : x.real;
  };
  if (left.type != right.type)
    return left.is_number() && right.is_number() ? sign(exact(left), exact(right)) : sign(left.type, right.type);
  if (left.type == Datum::Type::integer) return sign(left.integer, right.integer);
  if (left.type == Datum::Type::real) return sign(left.real, right.real);
  return left.is_null() ? 0 : left.bytes().compare(right.bytes());
}

std::vector<Datum> unpack(std::string_view packed) {
  const auto take = [&](void* target, size_t size) {
    std::memcpy(target, packed.data(), size);
    packed.remove_prefix(size);
  };
  std::vector<Datum> values;
  while (!packed.empty()) {
    Datum& datum = values.emplace_back();
    take(&datum.type, sizeof datum.type);
    if (datum.is_number()) take(&datum.integer, sizeof datum.integer);
    if (!datum.has_bytes()) continue;
    take(&datum.size, sizeof datum.size);
    datum.data = packed.data();
    packed.remove_prefix(datum.size);
  }
  return values;
}

void bind(Query& query, int index, const Datum& datum) {
  sqlite3_stmt* statement = query.handle();
  const char* bytes = datum.size > 0 ? datum.data : "";  // a null pointer would bind NULL
  switch (datum.type) {
    case Datum::Type::integer:
      sqlite3_bind_int64(statement, index, datum.integer);
      break;
    case Datum::Type::real:
      sqlite3_bind_double(statement, index, datum.real);
      break;
    case Datum::Type::text:
      sqlite3_bind_text64(statement, index, bytes, datum.size, SQLITE_STATIC, SQLITE_UTF8);
      break;
    case Datum::Type::blob:
      sqlite3_bind_blob64(statement, index, bytes, datum.size, SQLITE_STATIC);
      break;
    default:
      sqlite3_bind_null(statement, index);
  }
}

}  // namespace rsmap
