#include "sql/bulk_insert.hpp"

namespace rsmap {

void BulkInsert::flush(Query& query) {
  if (!query.handle()) {
    // OR FAIL spares a statement journal; the caller's savepoint undoes a failure.
    const std::string row = "(" + join(Names(width_, "?"), ",") + ")";
    query = connection_.prepare("INSERT OR FAIL INTO " + table_ + " VALUES " +
                                join(Names(pending_.size() / width_, row), ",") + " " + on_conflict_);
  }
  for (size_t i = 0; i < pending_.size(); ++i) bind(query, static_cast<int>(i + 1), pending_[i]);
  query.run();
  pending_.clear();
}

}  // namespace rsmap
