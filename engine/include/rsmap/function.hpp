#pragma once

#include <functional>
#include <rsmap/conversion.hpp>
#include <utility>

namespace rsmap {

/// A scalar SQL function of the application's. In a template it is a feature, and its arguments may be variables.
struct SqlFunction {
  std::string name;
  /// -1 takes any number.
  int argument_count = -1;
  /// What it throws fails the statement, with that message.
  std::function<Value(std::vector<Value>)> call;
  /// Whether the same arguments always give the same result.
  bool deterministic = true;
};

namespace detail {

template <class T>
inline constexpr bool takes_null = is_optional<T> || std::is_same_v<T, Value>;

template <class Returned, class... Arguments, std::size_t... positions>
SqlFunction typed_function(std::string name, std::function<Returned(Arguments...)> function,
                           std::index_sequence<positions...> /*positions*/) {
  auto call = [function = std::move(function)]([[maybe_unused]] std::vector<Value> values) -> Value {
    if ((... || (!takes_null<std::decay_t<Arguments>> && values[positions].index() == 0))) return nullptr;
    return as_value(function(value_as<std::decay_t<Arguments>>(std::move(values[positions]))...));
  };
  return {std::move(name), sizeof...(Arguments), std::move(call)};
}

template <class Returned, class... Arguments>
SqlFunction typed_function(std::string name, std::function<Returned(Arguments...)> function) {
  return typed_function(std::move(name), std::move(function), std::index_sequence_for<Arguments...>());
}

}  // namespace detail
}  // namespace rsmap
