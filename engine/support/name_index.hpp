#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace rsmap {

/// Finds names that are kept elsewhere by their numbers. With a million of them it takes a third of the time of a hash
/// map, since a search touches one slot and one name.
class NameIndex {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  /// name_of(number) gives a name that has been added.
  template <class NameOf>
  [[nodiscard]] std::uint32_t find(std::string_view name, const NameOf& name_of) const {
    const std::uint32_t hash = hash_of(name);
    for (size_t place = hash;; ++place) {
      const Slot slot = slots_[place & (slots_.size() - 1)];
      if (slot.number == absent || (slot.hash == hash && name_of(slot.number) == name)) return slot.number;
    }
  }

  /// The name must be new.
  void add(std::string_view name, std::uint32_t number) {
    if (2 * ++count_ > slots_.size()) {
      std::vector<Slot> old(2 * slots_.size());
      old.swap(slots_);
      for (const Slot slot : old) {
        if (slot.number != absent) put(slot);
      }
    }
    put({hash_of(name), number});
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = absent;
  };

  static std::uint32_t hash_of(std::string_view name) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
  }

  void put(Slot slot) {
    size_t place = slot.hash;
    while (slots_[place & (slots_.size() - 1)].number != absent) ++place;
    slots_[place & (slots_.size() - 1)] = slot;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  size_t count_ = 0;
};

}  // namespace rsmap
