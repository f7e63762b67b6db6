#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <rsmap/error.hpp>
#include <string_view>

namespace rsmap::sensors {

static_assert(std::endian::native == std::endian::little);

/// Reads a record in memory from front to back.
class Bytes {
 public:
  explicit Bytes(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) throw Error("the record is damaged: a field runs past its end");
    const std::string_view part = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return part;
  }

 private:
  std::string_view rest_;
};

/// A little-endian number, from Bytes or an InputFile.
template <class Number, class Source>
Number take_number(Source&& source) {
  Number number;
  std::memcpy(&number, source.take(sizeof number).data(), sizeof number);
  return number;
}

/// As many bytes as the number before them says.
template <class Length = std::uint32_t, class Source>
std::string_view take_counted(Source& source) {
  return source.take(take_number<Length>(source));
}

}  // namespace rsmap::sensors
