#include "scratch_copy.hpp"

#include "open_database.hpp"

namespace rsmap::command {

ScratchCopy::ScratchCopy(const std::string& original) : original_(original) {
  namespace fs = std::filesystem;
  if (original.starts_with("file:")) throw Error("cannot copy '" + original + "': give its path instead of a URI");
  if (original == ":memory:" || !fs::exists(original)) return;
  if (!fs::is_regular_file(original)) throw Error("cannot copy '" + original + "': it is not a file");
  // Committed rows may still be in the write-ahead log, and after a crash the old pages are in the journal.
  const std::string target = fs::canonical(original);
  for (const char* suffix : {"", "-wal", "-journal"}) {
    if (!fs::exists(target + suffix)) continue;
    std::error_code failure;
    fs::copy_file(target + suffix, path() + suffix, failure);
    if (failure) throw Error("cannot copy '" + original + suffix + "': " + failure.message());
    fs::permissions(path() + suffix, fs::perms::owner_write, fs::perm_options::add);
  }
}

Database ScratchCopy::open() const {
  try {
    return open_database(path());
  } catch (const Error& error) {
    std::string message = error.what();
    if (const size_t at = message.find(path()); at != std::string::npos) message.replace(at, path().size(), original_);
    throw Error(message, error.cause());
  }
}

}  // namespace rsmap::command
