#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

struct gzFile_s;

namespace rsmap::sensors {

/// The most that is held in memory for one record or chunk.
constexpr std::uint64_t record_limit = 1U << 30;

/// Reads a file, gzipped or not, from front to back. Once it is open, its errors leave the name to the caller.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// Counts unpacked bytes.
  [[nodiscard]] std::uint64_t position() const { return position_; }
  bool at_end();

  /// Up to `count` bytes, valid until the next call.
  std::string_view take_some(std::uint64_t count);
  /// Exactly `count` bytes. Memory grows only as they arrive, so a false length costs nothing.
  std::string_view take(std::uint64_t count);
  void skip(std::uint64_t count);

 private:
  std::string_view take_more(std::uint64_t count);

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string block_;
  std::string_view unread_;
  std::string taken_;
  std::uint64_t position_ = 0;
};

}  // namespace rsmap::sensors
