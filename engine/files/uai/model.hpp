#pragma once

#include <string>

#include "network/network.hpp"

namespace rsmap::uai {

/// A network as a UAI file has it. A Bayesian network's conditional tables are factors like any other.
struct Model {
  std::vector<int> cardinality;
  Lists<int> scopes;
  /// The logarithms of each factor's entries, the last variable changing fastest.
  Lists<double> scores;
};

Model read_model(const std::string& path);
/// Takes the file with or without a leading count of evidence sets. An empty path leaves every variable unknown.
Evidence read_evidence(const std::string& path, const Model& model);
std::string format_model(const Model& model);

}  // namespace rsmap::uai
