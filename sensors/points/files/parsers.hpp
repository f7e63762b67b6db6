#pragma once

#include "points/files/builder.hpp"

namespace rsmap::sensors {

/// A constant of this type in the clouds module offers a parser for the bytes of files with an extension.
struct CloudParser {
  using Function = void (*)(std::string_view bytes, CloudBuilder& builder);

  CloudParser(std::string_view extension, Function function) noexcept;
};

}  // namespace rsmap::sensors
