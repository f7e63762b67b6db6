#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <unordered_map>

namespace rsmap {

struct TextHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

/// A map that can be searched with a string_view.
template <class T>
using TextMap = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

inline std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
  return hash ^ (hash >> 32U);
}

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Finds repeats among recent items. It stays in the processor's cache when there are millions of distinct ones, at
/// the price of missing a repeat now and then.
class RecentItems {
 public:
  /// An earlier item with this hash for which `same(item)` holds; otherwise `item`, which is remembered.
  template <class Same>
  std::uint32_t find_or_add(std::uint64_t hash, std::uint32_t item, const Same& same) {
    Entry& entry = entries_[hash % entries_.size()];
    const auto check = static_cast<std::uint32_t>(hash >> 32U) | 1U;
    if (entry.check != check || !same(entry.item)) entry = {check, item};
    return entry.item;
  }

 private:
  struct Entry {
    std::uint32_t check;
    std::uint32_t item;
  };
  std::array<Entry, 2048> entries_{};
};

}  // namespace rsmap
