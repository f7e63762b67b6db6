#pragma once

#include "network/factor_graph.hpp"

namespace rsmap {

/// Some of a graph's factors and their variables, numbered from 0. Unary tables are not factors: whoever solves a
/// subgraph is given a *field* for each variable, a score for each label from everything outside.
class Subgraph {
 public:
  Subgraph(const FactorGraph& graph, const Component& component);
  /// `chosen` lists factors of `whole`, ascending.
  Subgraph(const Subgraph& whole, std::span<const int> chosen);

  [[nodiscard]] int variable_count() const { return static_cast<int>(first_label.size() - 1); }
  [[nodiscard]] int factor_count() const { return static_cast<int>(tables.size()); }
  [[nodiscard]] size_t label_count() const { return first_label.back(); }
  [[nodiscard]] int cardinality(int variable) const {
    return static_cast<int>(first_label[variable + 1] - first_label[variable]);
  }
  /// One variable's part of an array with a number for every label.
  template <class Array>
  [[nodiscard]] auto of(int variable, Array&& labels) const {
    return std::span(labels).subspan(first_label[variable], cardinality(variable));
  }
  /// The factors of each variable.
  [[nodiscard]] Lists<int> incidence() const;
  /// The factors of each connected part.
  [[nodiscard]] Lists<int> connected_parts() const;
  [[nodiscard]] bool is_forest() const;

  std::vector<size_t> first_label{0};
  Lists<int> scopes;
  std::vector<int> tables;
  /// For a part of another subgraph: each variable's number there.
  std::vector<int> outer_variable;
};

}  // namespace rsmap
