#pragma once

#include <map>
#include <string>

namespace rsmap {

/// A task of the UAI inference competitions.
struct UaiTask {
  enum class Kind { marginals, partition_function, best_world };

  Kind kind = Kind::marginals;
  std::string model_path;
  /// Empty for none.
  std::string evidence_path;
  /// INFER's options, with each value as one would type it.
  std::map<std::string, std::string> options;
};

struct UaiAnswer {
  /// In the competition's format.
  std::string text;
  /// As INFER reports it.
  std::string status;
};

/// Solves a model straight from its file, without a database.
UaiAnswer solve_uai(const UaiTask& task);

}  // namespace rsmap
