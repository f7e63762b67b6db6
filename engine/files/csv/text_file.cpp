#include "files/csv/text_file.hpp"

#include <iconv.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/mistake.hpp"

namespace rsmap::csv {
namespace {

std::string read_bytes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read '{}': {}", path, std::strerror(errno));
  if (std::filesystem::is_directory(path)) fail("cannot read '{}': it is a folder", path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

std::string to_utf8(std::string bytes, const std::string& encoding, const std::string& path) {
  constexpr size_t longest_character = 4;
  std::string text(bytes.size() * longest_character, '\0');
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) fail("unknown encoding '{}'; `iconv -l` lists them", encoding);
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) fail("{} is not {} text, from byte {} on", path, encoding, bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string read_text_file(const std::string& path, const std::optional<std::string>& encoding) {
  std::string text = encoding ? to_utf8(read_bytes(path), *encoding, path) : read_bytes(path);
  const size_t bad = std::min<size_t>(text.find('\0'), utf8::find_invalid(text.begin(), text.end()) - text.begin());
  if (bad < text.size()) {
    fail("{}, line {}: this is not UTF-8 text; save it as UTF-8, or add WITH (encoding = 'windows-1252') or 'utf-16'",
         path, 1 + std::count(text.data(), text.data() + bad, '\n'));
  }
  if (utf8::starts_with_bom(text.begin(), text.end())) text.erase(0, std::size(utf8::bom));
  return text;
}

}  // namespace rsmap::csv
