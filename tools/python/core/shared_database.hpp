#pragma once

#include <list>
#include <mutex>
#include <rsmap/database.hpp>

#include "values.hpp"

namespace rsmap::python {

/// A Database that Python's threads take turns with. Its lock is only ever awaited without the GIL.
class SharedDatabase {
 public:
  explicit SharedDatabase(const std::string& path);

  /// Runs `work` without the GIL, and turns its failure into Python's exception.
  void use(const std::function<void(Database&)>& work);
  void close();
  void interrupt();

  /// A function that any thread may call or destroy without the GIL. If it raises, use() raises the same.
  std::function<Value(const Row&)> callback(py::object function, bool has_result);

  /// Those that have rows left. They end with the database. Touch them only within use().
  std::list<Statement> statements;
  /// Takes a statement off that list, even from a destructor.
  void forget(std::list<Statement>::iterator statement);

  SharedDatabase(const SharedDatabase&) = delete;
  SharedDatabase& operator=(const SharedDatabase&) = delete;
  ~SharedDatabase() { statements.clear(); }

 private:
  std::recursive_mutex mutex_;
  /// Set and reset with both the lock and the GIL, so that either is enough to read it.
  std::optional<Database> database_;
  int depth_ = 0;
  std::exception_ptr raised_by_callback_;
};

/// Python's main thread, which alone receives signals. Call it when the module is imported.
void note_main_thread();

}  // namespace rsmap::python
