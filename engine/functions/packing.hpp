#pragma once

#include <cstring>

#include "functions/nodes.hpp"

// The BLOB in which an aggregate hands a set of rows to a table-valued function: a mark, a checksum of the rest, the
// aggregate's name, then little-endian arrays, each after its length.
namespace rsmap {

/// The few leading bytes that identify a packed BLOB's content; for any other bytes, all of them.
std::string_view fingerprint(std::string_view bytes);

class Packer {
 public:
  explicit Packer(std::string_view aggregate);

  template <class Items>
  void put_array(const Items& items) {
    put(static_cast<std::uint32_t>(items.size()));
    bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(*items.data()));
  }
  template <class Item>
  void put(const Item& item) {
    bytes_.append(reinterpret_cast<const char*>(&item), sizeof item);
  }
  void put_nodes(const Nodes& nodes);
  std::string finish() &&;

 private:
  std::string bytes_;
};

/// Reads what a Packer wrote. Anything else, however damaged, is an error.
class Unpacker {
 public:
  Unpacker(sqlite3_value* value, std::string_view aggregate);

  template <class Items>
  Items take_array() {
    const size_t count = take<std::uint32_t>();
    const std::string_view bytes = take_bytes(count * sizeof(typename Items::value_type));
    Items items(count, typename Items::value_type());
    if (count > 0) std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
  }
  template <class Item>
  Item take() {
    Item item;
    std::memcpy(&item, take_bytes(sizeof item).data(), sizeof item);
    return item;
  }
  Nodes take_nodes();
  /// For what the caller knows must hold of its content.
  void expect(bool condition) const;

 private:
  std::string_view take_bytes(size_t count);
  Value take_node();

  std::string_view aggregate_;
  std::string_view rest_;
};

}  // namespace rsmap
