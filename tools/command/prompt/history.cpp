#include "prompt/history.hpp"

#include <cstdlib>

#include "streams.hpp"

namespace rsmap::command {
namespace {

std::string history_path() {
  if (const char* path = std::getenv("RSMAP_HISTORY")) return path;
  const char* home = std::getenv("HOME");
  return home ? std::string(home) + "/.rsmap_history" : "";
}

}  // namespace

TypedHistory::TypedHistory() : path_(history_path()), entries_(load()) {}

TypedHistory::Entries TypedHistory::load() const {
  constexpr int most_entries = 2000;
  Entries entries(history_init(), history_end);
  HistEvent event;
  history(entries.get(), &event, H_SETSIZE, most_entries);
  history(entries.get(), &event, H_SETUNIQUE, 1);
  if (!path_.empty()) history(entries.get(), &event, H_LOAD, path_.c_str());
  return entries;
}

void TypedHistory::add(const std::string& entry) {
  HistEvent event;
  history(entries_.get(), &event, H_ENTER, entry.c_str());
  if (path_.empty() || path_ == "/dev/null") return;
  // Read afresh, to keep what other shells have added meanwhile.
  const Entries stored = load();
  history(stored.get(), &event, H_ENTER, entry.c_str());
  if (history(stored.get(), &event, H_SAVE, path_.c_str()) >= 0) return;
  print_warning("cannot save the history in '" + path_ + "'");
  path_.clear();
}

}  // namespace rsmap::command
