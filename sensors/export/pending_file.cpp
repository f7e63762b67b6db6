#include "export/pending_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <random>
#include <rsmap/error.hpp>

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;

bool write_all(int file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(written);
  }
  return fsync(file) == 0;
}

}  // namespace

PendingFile::PendingFile(const fs::path& path, std::string_view content)
    : path_(fs::weakly_canonical(fs::absolute(path))),
      draft_(path_.parent_path() / fmt::format("rsmap-{:08x}.part", std::random_device()())) {
  const auto refusal = [&](const char* cause) {
    return Error(fmt::format("cannot write {}: {}", path.string(), cause));
  };
  struct stat earlier {};
  const bool replaces = stat(path_.c_str(), &earlier) == 0;
  if (replaces ? !S_ISREG(earlier.st_mode) : !path_.has_filename()) throw refusal("it is not a file");
  if (replaces ? access(path_.c_str(), W_OK) != 0 : errno != ENOENT) throw refusal(std::strerror(errno));

  const int file = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) throw refusal(std::strerror(errno));
  // A private file stays private.
  if (replaces) fchmod(file, earlier.st_mode & 0777);
  const int failure = write_all(file, content) ? 0 : errno;
  close(file);
  if (failure != 0) {
    unlink(draft_.c_str());
    throw refusal(std::strerror(failure));
  }
}

PendingFile::~PendingFile() { unlink(draft_.c_str()); }

void PendingFile::publish() {
  if (rename(draft_.c_str(), path_.c_str()) == 0) return;
  throw Error(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

}  // namespace rsmap::sensors
