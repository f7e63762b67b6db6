#include "files/uai/tokens.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <memory>
#include <numbers>

#include "support/mistake.hpp"

namespace rsmap::uai {
namespace {

std::string read_perhaps_compressed(const std::string& path) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail("cannot read '{}': {}", path, std::strerror(errno));
  constexpr unsigned chunk = 1U << 16U;
  std::string text;
  for (int count = 1; count > 0;) {
    const size_t size = text.size();
    text.resize(size + chunk);
    count = gzread(file.get(), &text[size], chunk);
    text.resize(size + std::max(count, 0));
  }
  int code = Z_OK;
  gzerror(file.get(), &code);
  if (code != Z_OK)
    fail("cannot read '{}': {}", path, code == Z_ERRNO ? std::strerror(errno) : "it is cut short or damaged");
  if (text.find('\0') != std::string::npos) fail("cannot read '{}': it is not text", path);
  return text;
}

bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

template <class Number>
bool parse(std::string_view word, Number& number) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const std::from_chars_result result = std::from_chars(word.data(), word.data() + word.size(), number);
  return result.ec == std::errc() && result.ptr == word.data() + word.size();
}

}  // namespace

Tokens::Tokens(std::string path) : path_(std::move(path)), text_(read_perhaps_compressed(path_)) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text_.starts_with(byte_order_mark)) text_.erase(0, byte_order_mark.size());
  latest_ = std::string_view(text_).substr(0, 0);
}

std::string_view Tokens::word_from(size_t position) const {
  const char* const end = text_.data() + text_.size();
  const char* const begin = std::find_if_not(text_.data() + position, end, is_blank);
  return {begin, std::find_if(begin, end, is_blank)};
}

std::string_view Tokens::word(std::string_view what) {
  const std::string_view found = word_from(next_);
  if (found.empty()) complain(fmt::format("the file ends here, before {}", what));
  next_ = found.data() + found.size() - text_.data();
  return latest_ = found;
}

int Tokens::integer(std::string_view what, std::int64_t least, std::int64_t most) {
  std::int64_t value = 0;
  if (!parse(word(what), value)) complain(fmt::format("expected {}, a whole number", what));
  if (value >= least && value <= most) return static_cast<int>(value);
  complain(least == most ? fmt::format("{} must be {}, not {}", what, least, value)
                         : fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
}

double Tokens::score() {
  const std::string_view text = word("an entry of a table");
  double value = 0;
  int exponent = 0;
  const size_t mark = text.find_first_of("eE");
  const bool parsed = parse(text, value) || (mark != std::string_view::npos && parse(text.substr(0, mark), value) &&
                                             parse(text.substr(mark + 1), exponent));
  if (!parsed || !std::isfinite(value)) complain("expected an entry of a table, a finite number");
  if (value < 0) complain("an entry of a table cannot be negative; entries are not logarithms");
  return std::log(value) + exponent * std::numbers::ln10;
}

size_t Tokens::words_left() const {
  size_t count = 0;
  for (auto word = word_from(next_); !word.empty(); word = word_from(word.data() + word.size() - text_.data())) ++count;
  return count;
}

void Tokens::expect_end(std::string_view after) {
  if (word_from(next_).empty()) return;
  word({});
  complain(fmt::format("expected the end of the file after {}", after));
}

void Tokens::complain(std::string_view message) const { throw Error(point_at({text_, path_}, latest_, message)); }

}  // namespace rsmap::uai
