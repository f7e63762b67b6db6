#pragma once

#include <cstring>
#include <optional>
#include <rsmap/value.hpp>
#include <string_view>
#include <type_traits>

// Between SQL values and C++ types: integers, bool, float and double, strings, Blob, std::vector<float> (a BLOB of
// float32, which is a vector of features), Value itself, and std::optional of any of them, whose emptiness is NULL.
namespace rsmap {
namespace detail {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Throws "expected WANTED, not VALUE".
[[noreturn]] void refuse_value(const Value& value, const char* wanted);

}  // namespace detail

template <class T>
Value as_value(const T& given) {
  if constexpr (detail::is_optional<T>) {
    return given ? as_value(*given) : nullptr;
  } else if constexpr (std::is_same_v<T, std::nullopt_t> || std::is_null_pointer_v<T>) {
    return nullptr;
  } else if constexpr (std::is_integral_v<T>) {
    const auto integer = static_cast<std::int64_t>(given);
    if (std::is_unsigned_v<T> && integer < 0) detail::refuse_value(static_cast<double>(given), "an integer below 2^63");
    return integer;
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<double>(given);
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    return std::string(given);
  } else if constexpr (std::is_same_v<T, std::vector<float>>) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(given.data());
    return Blob(bytes, bytes + given.size() * sizeof(float));
  } else {
    return given;
  }
}

/// Throws rather than guess: NULL is no 0, text is no number, and 300 is no `unsigned char`.
template <class T>
T value_as(Value value) {
  [[maybe_unused]] const auto* integer = std::get_if<std::int64_t>(&value);
  if constexpr (std::is_same_v<T, Value>) {
    return value;
  } else if constexpr (detail::is_optional<T>) {
    return value.index() == 0 ? T() : T(value_as<typename T::value_type>(std::move(value)));
  } else if constexpr (std::is_integral_v<T>) {
    if (!integer) detail::refuse_value(value, "an integer");
    const auto narrowed = static_cast<T>(*integer);
    if (static_cast<std::int64_t>(narrowed) != *integer || (std::is_unsigned_v<T> && *integer < 0))
      detail::refuse_value(value, "an integer within its C++ type's range");
    return narrowed;
  } else if constexpr (std::is_floating_point_v<T>) {
    if (!integer && !std::holds_alternative<double>(value)) detail::refuse_value(value, "a number");
    return integer ? static_cast<T>(*integer) : static_cast<T>(std::get<double>(value));
  } else if constexpr (std::is_same_v<T, std::vector<float>>) {
    const auto* blob = std::get_if<Blob>(&value);
    if (!blob || blob->size() % sizeof(float) != 0) detail::refuse_value(value, "a BLOB of float32");
    T floats(blob->size() / sizeof(float));
    if (!floats.empty()) std::memcpy(floats.data(), blob->data(), blob->size());
    return floats;
  } else {
    static_assert(std::is_same_v<T, std::string> || std::is_same_v<T, Blob>, "no SQL value has this type");
    if (!std::holds_alternative<T>(value)) detail::refuse_value(value, std::is_same_v<T, Blob> ? "a BLOB" : "text");
    return std::get<T>(std::move(value));
  }
}

}  // namespace rsmap
