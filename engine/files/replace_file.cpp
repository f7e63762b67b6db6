#include "files/replace_file.hpp"

#include <cerrno>
#include <fstream>
#include <random>

#include "support/mistake.hpp"

namespace rsmap {

void replace_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path partial = fmt::format("{}.{:x}.partial", path.string(), std::random_device()());
  std::ofstream stream(partial, std::ios::binary);
  stream << content;
  stream.close();
  std::error_code failure(stream ? 0 : errno, std::generic_category());
  if (!failure) std::filesystem::rename(partial, path, failure);
  if (!failure) return;
  const std::string reason = failure.message();
  std::filesystem::remove(partial, failure);
  fail("cannot write '{}': {}", path.string(), reason);
}

}  // namespace rsmap
