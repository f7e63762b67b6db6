#include "logs/input_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <cstring>
#include <rsmap/error.hpp>

namespace rsmap::sensors {

InputFile::InputFile(const std::filesystem::path& path)
    : file_(gzopen(path.c_str(), "rb"), gzclose), block_(1U << 17, '\0') {
  if (!file_) throw Error(fmt::format("cannot open {}: {}", path.string(), std::strerror(errno)));
}

bool InputFile::at_end() {
  if (!unread_.empty()) return false;
  const int count = gzread(file_.get(), block_.data(), block_.size());
  if (count > 0) {
    unread_ = std::string_view(block_).substr(0, count);
    return false;
  }
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_OK) return true;
  if (status == Z_ERRNO) throw Error(std::strerror(errno));
  throw Error(status == Z_BUF_ERROR ? "the gzip data is truncated" : "the gzip data is damaged");
}

std::string_view InputFile::take_some(std::uint64_t count) {
  if (at_end()) return {};
  const std::string_view part = unread_.substr(0, count);
  unread_.remove_prefix(part.size());
  position_ += part.size();
  return part;
}

std::string_view InputFile::take_more(std::uint64_t count) {
  if (at_end()) throw Error(fmt::format("the file is truncated: it ends at byte {}, inside this record", position_));
  return take_some(count);
}

std::string_view InputFile::take(std::uint64_t count) {
  if (count > record_limit) throw Error(fmt::format("a record claims {} bytes, and the limit is 1 GiB", count));
  taken_.clear();
  while (taken_.size() < count) taken_ += take_more(count - taken_.size());
  return taken_;
}

void InputFile::skip(std::uint64_t count) {
  while (count > 0) count -= take_more(count).size();
}

}  // namespace rsmap::sensors
