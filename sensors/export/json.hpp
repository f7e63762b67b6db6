#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "export/numbers.hpp"

namespace rsmap::sensors {

using Json = nlohmann::json;

/// SQLite lets text hold any bytes; those that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Leaves out what is not known, since some readers refuse null.
template <class T>
void set_known(Json& object, const char* key, const std::optional<T>& value) {
  if (!value) return;
  if constexpr (std::is_floating_point_v<T>) {
    object[key] = rounded(*value);
  } else {
    object[key] = *value;
  }
}

}  // namespace rsmap::sensors
