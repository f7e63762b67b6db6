#include "functions/packing.hpp"

#include <bit>

#include "functions/arguments.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view mark = "\x89rsmap\x01";
constexpr size_t header_size = mark.size() + sizeof(std::uint64_t);

/// Unlike std::hash, the same in every build, because users may store these BLOBs.
std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t sum = bytes.size();
  for (size_t offset = 0; offset < bytes.size(); offset += sizeof sum) {
    std::uint64_t word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), sizeof word, offset);
    sum ^= word;
    for (int round = 0; round < 2; ++round) sum = (sum ^ (sum >> 32U)) * 0x9E3779B97F4A7C15U;
  }
  return sum;
}

}  // namespace

std::string_view fingerprint(std::string_view bytes) {
  return bytes.starts_with(mark) ? bytes.substr(0, header_size) : bytes;
}

Packer::Packer(std::string_view aggregate) : bytes_(mark) {
  bytes_.resize(header_size);
  put_array(aggregate);
}

void Packer::put_nodes(const Nodes& nodes) {
  put(static_cast<NodeIndex>(nodes.size()));
  for (const Value& node : nodes) {
    if (const auto* integer = std::get_if<std::int64_t>(&node)) {
      put('i');
      put(*integer);
    } else if (const auto* real = std::get_if<double>(&node)) {
      put('r');
      put(*real);
    } else if (const auto* text = std::get_if<std::string>(&node)) {
      put('t');
      put_array(*text);
    } else {
      put('b');
      put_array(std::get<Blob>(node));
    }
  }
}

std::string Packer::finish() && {
  const std::uint64_t sum = checksum(std::string_view(bytes_).substr(header_size));
  std::memcpy(bytes_.data() + mark.size(), &sum, sizeof sum);
  return std::move(bytes_);
}

Unpacker::Unpacker(sqlite3_value* value, std::string_view aggregate) : aggregate_(aggregate) {
  if (sqlite3_value_type(value) != SQLITE_BLOB || !bytes_of(value).starts_with(mark)) {
    fail("expected the result of {0}(), as in (SELECT {0}(...) FROM ...), not {1}", aggregate,
         describe(to_value(value)));
  }
  rest_ = bytes_of(value).substr(mark.size());
  const auto stored_sum = take<std::uint64_t>();
  expect(stored_sum == checksum(rest_));
  const auto maker = take_array<std::string>();
  if (maker != aggregate) fail("expected the result of {}(), not of {}()", aggregate, maker);
}

Nodes Unpacker::take_nodes() {
  const size_t count = take<NodeIndex>();
  expect(count <= rest_.size());
  Nodes nodes;
  nodes.reserve(count);
  while (nodes.size() < count) {
    Value node = take_node();
    expect(nodes.empty() || node_less(nodes.back(), node));
    nodes.push_back(std::move(node));
  }
  return nodes;
}

Value Unpacker::take_node() {
  const char type = take<char>();
  if (type == 'i') return take<std::int64_t>();
  if (type == 'r') return take<double>();
  if (type == 't') return take_array<std::string>();
  expect(type == 'b');
  return take_array<Blob>();
}

void Unpacker::expect(bool condition) const {
  if (!condition) fail("this BLOB from {}() is damaged", aggregate_);
}

std::string_view Unpacker::take_bytes(size_t count) {
  expect(count <= rest_.size());
  const std::string_view bytes = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return bytes;
}

}  // namespace rsmap
