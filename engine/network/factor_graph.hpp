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
  /// Large cliques besides the network's own.
  std::span<const std::shared_ptr<LargeClique>> more;
};

/// A large clique with its evidence applied.
struct LargeFactor {
  const LargeClique* clique;
  /// For each variable of the factor, its position in the clique.
  std::vector<int> positions;
  /// For each variable of the clique, its fixed label, or 0 if it is free.
  std::vector<int> labels;
};

/// Who asked for a backend.
struct BackendUse {
  const std::string* template_name;
  const BackendChoice* choice;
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
  /// A factor's table is negative if it is a large clique instead.
  static bool is_large(int table) { return table < 0; }
  [[nodiscard]] const LargeFactor& large(int table) const { return large_factors[~table]; }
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

  /// A factor's variables are in ascending order. A table has at least two, a large clique at least one.
  Lists<int> factor_variables;
  std::vector<int> factor_table;
  /// A position in `backends`, or `automatic`.
  std::vector<int> factor_backend;
  std::vector<BackendUse> backends;
  std::vector<LargeFactor> large_factors;

  /// Factors whose terms are the same often share a table.
  Lists<Term> table_terms;
  std::vector<std::uint32_t> table_size;
  std::vector<bool> table_is_shared;
  /// Cliques with no free variable.
  std::vector<Term> constants;
  std::vector<LargeFactor> large_constants;
  /// Large cliques whose variables lie in several blocks. They are in no factor.
  std::vector<const LargeClique*> spanning;
  std::vector<Projection> projections;
};

}  // namespace rsmap
