#pragma once

#include <exception>
#include <string>

namespace rsmap {

/// Something wrong with the REAL part of a model. Whoever knows the rows words it for the user.
struct RealFailure : std::exception {
  RealFailure(std::string problem, int variable, int clique)
      : problem(std::move(problem)), variable(variable), clique(clique) {}
  [[nodiscard]] const char* what() const noexcept override { return problem.c_str(); }

  /// "It" is the variable if there is one, and otherwise the clique.
  std::string problem;
  /// The REAL variable to name, or -1.
  int variable;
  /// The clique of Network::real to name, or -1.
  int clique;
};

}  // namespace rsmap
