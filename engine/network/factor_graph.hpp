#pragma once

#include "network/potential.hpp"

namespace rsmap {

/// Which variables are free. By default the unknown ones are, and every clique counts once.
struct Conditioning {
  static constexpr int left_out = -1;

  const Evidence& evidence;
  /// If given, each variable's block. A clique counts once for each block that it touches, with the variables of other
  /// blocks fixed; those must be known. Learning's objectives are sums over such blocks.
  std::span<const int> blocks;
  /// Whether known variables are free too, within their own block.
  bool frees_known = false;
};

/// The free variables [first, end) and the factors [first_factor, end_factor) that join them.
struct Component {
  int first;
  int end;
  int first_factor;
  int end_factor;

  [[nodiscard]] int size() const { return end - first; }
};

/// A network with its evidence applied. Cliques over the same free variables are merged into one factor, and each
/// connected component is contiguous. It holds no numbers: Tables adds the weights.
class FactorGraph {
 public:
  static constexpr int no_table = -1;
  static constexpr int automatic = -1;

  /// One clique's share of a table.
  struct Term {
    std::uint32_t cliques;
    std::uint32_t potential;
    std::uint32_t projection;
    std::uint32_t base;
    bool operator==(const Term&) const = default;
  };

  FactorGraph(const Network& network, const Conditioning& conditioning);

  [[nodiscard]] PotentialView view(const Term& term) const {
    return {network.templates[term.cliques], term.potential, projections[term.projection], term.base};
  }
  [[nodiscard]] int variable_count() const { return static_cast<int>(network_variable.size()); }
  [[nodiscard]] int cardinality(int variable) const {
    return static_cast<int>(first_label[variable + 1] - first_label[variable]);
  }

  const Network& network;
  std::vector<Component> components;

  std::vector<int> network_variable;
  /// Where each variable's labels start in an array with a number for every label; one extra entry ends the last.
  std::vector<size_t> first_label;
  std::vector<int> unary_table;

  /// Factors have at least two variables, in ascending order.
  Lists<int> factor_variables;
  std::vector<int> factor_table;
  /// A template whose USING clause the factor follows, or `automatic`.
  std::vector<int> factor_backend;

  /// Factors whose terms are the same often share a table.
  Lists<Term> table_terms;
  std::vector<std::uint32_t> table_size;
  std::vector<bool> table_is_shared;
  /// Cliques with no free variable.
  std::vector<Term> constants;
  std::vector<Projection> projections;
};

}  // namespace rsmap
