#pragma once

#include <histedit.h>

#include <memory>
#include <string>

namespace rsmap::command {

/// What was typed, in this shell and earlier ones. It is kept in $RSMAP_HISTORY, by default ~/.rsmap_history.
class TypedHistory {
 public:
  TypedHistory();

  /// Saves at once, so that nothing is lost if the shell is killed.
  void add(const std::string& entry);
  [[nodiscard]] History* handle() const { return entries_.get(); }

 private:
  using Entries = std::unique_ptr<History, void (*)(History*)>;

  [[nodiscard]] Entries load() const;

  /// Empty if nothing is kept.
  std::string path_;
  Entries entries_;
};

}  // namespace rsmap::command
