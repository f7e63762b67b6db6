#include "functions/blob_shelf.hpp"

namespace rsmap {

void BlobShelf::set_result(sqlite3_context* context, std::string bytes) {
  constexpr size_t cheap_to_copy = 4096;
  constexpr size_t full = 64U << 20U;
  auto kept = blobs_.find(bytes);
  if (kept == blobs_.end()) {
    if (bytes.size() <= cheap_to_copy || total_bytes_ >= full) {
      return sqlite3_result_blob64(context, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
    }
    total_bytes_ += bytes.size();
    kept = blobs_.insert(std::move(bytes)).first;
  }
  sqlite3_result_blob64(context, kept->data(), kept->size(), SQLITE_STATIC);
}

void BlobShelf::clear_if_idle(sqlite3* database) {
  for (auto* other = sqlite3_next_stmt(database, nullptr); other; other = sqlite3_next_stmt(database, other)) {
    if (sqlite3_stmt_busy(other)) return;
  }
  blobs_.clear();
  total_bytes_ = 0;
}

}  // namespace rsmap
