#pragma once

#include <cstdint>
#include <string>

namespace rsmap::uai {

/// The words of a file, which may be compressed with gzip. Every complaint points at its word.
class Tokens {
 public:
  explicit Tokens(std::string path);

  /// `what` names the thing expected, for complaints.
  std::string_view word(std::string_view what);
  int integer(std::string_view what, std::int64_t least, std::int64_t most);
  /// The logarithm of a table's entry, which may itself lie beyond the range of a double.
  double score();

  [[nodiscard]] size_t words_left() const;
  void expect_end(std::string_view after);
  /// Points at the latest word.
  [[noreturn]] void complain(std::string_view message) const;

 private:
  [[nodiscard]] std::string_view word_from(size_t position) const;

  std::string path_;
  std::string text_;
  size_t next_ = 0;
  std::string_view latest_;
};

}  // namespace rsmap::uai
