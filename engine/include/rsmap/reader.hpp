#pragma once

#include <functional>
#include <map>
#include <rsmap/value.hpp>

namespace rsmap {

class Database;

/// What `IMPORT 'path' INTO name WITH (...)` asks of a reader.
struct Import {
  std::string path;
  /// The name after INTO; without one, the file's name less its extension.
  std::string name;
  /// Keyed in lower case. Holds only options that the reader declared.
  std::map<std::string, Value> options;
};

/// Teaches IMPORT a kind of file. `read` runs inside a savepoint, so it may throw at any point.
struct Reader {
  /// In lower case, with the dot: ".csv".
  std::vector<std::string> extensions;
  std::vector<std::string> options;
  std::function<Result(Database&, const Import&)> read;
};

}  // namespace rsmap
