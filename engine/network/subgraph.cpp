#include "network/subgraph.hpp"

#include "support/disjoint_sets.hpp"

namespace rsmap {

Subgraph::Subgraph(const FactorGraph& graph, const Component& component)
    : first_label(graph.first_label.begin() + component.first, graph.first_label.begin() + component.end + 1),
      tables(graph.factor_table.begin() + component.first_factor, graph.factor_table.begin() + component.end_factor) {
  for (size_t& label : first_label) label -= graph.first_label[component.first];
  scopes.reserve(tables.size(), graph.factor_variables.offset(component.end_factor) -
                                    graph.factor_variables.offset(component.first_factor));
  for (int factor = component.first_factor; factor < component.end_factor; ++factor) {
    for (const int variable : graph.factor_variables[factor]) scopes.push(variable - component.first);
    scopes.close();
  }
}

Subgraph::Subgraph(const Subgraph& whole, std::span<const int> chosen) {
  for (const int factor : chosen)
    outer_variable.insert(outer_variable.end(), whole.scopes[factor].begin(), whole.scopes[factor].end());
  std::sort(outer_variable.begin(), outer_variable.end());
  outer_variable.erase(std::unique(outer_variable.begin(), outer_variable.end()), outer_variable.end());
  for (const int variable : outer_variable) first_label.push_back(first_label.back() + whole.cardinality(variable));
  for (const int factor : chosen) {
    for (const int variable : whole.scopes[factor]) {
      scopes.push(static_cast<int>(std::lower_bound(outer_variable.begin(), outer_variable.end(), variable) -
                                   outer_variable.begin()));
    }
    scopes.close();
    tables.push_back(whole.tables[factor]);
  }
}

Lists<int> Subgraph::incidence() const {
  return Lists<int>::grouped(variable_count(), [&](const auto& add) {
    for (int factor = 0; factor < factor_count(); ++factor) {
      for (const int variable : scopes[factor]) add(variable, factor);
    }
  });
}

Lists<int> Subgraph::connected_parts() const {
  DisjointSets sets(variable_count());
  for (int factor = 0; factor < factor_count(); ++factor) {
    for (const int variable : scopes[factor]) sets.unite(scopes[factor][0], variable);
  }
  std::vector<int> part(variable_count());
  int count = 0;
  for (int variable = 0; variable < variable_count(); ++variable) {
    part[variable] = sets.find(variable) == variable ? count++ : part[sets.find(variable)];
  }
  return Lists<int>::grouped(count, [&](const auto& add) {
    for (int factor = 0; factor < factor_count(); ++factor) add(part[scopes[factor][0]], factor);
  });
}

bool Subgraph::is_forest() const {
  if (scopes.items().size() >= static_cast<size_t>(variable_count()) + factor_count()) return false;
  DisjointSets sets(variable_count());
  for (int factor = 0; factor < factor_count(); ++factor) {
    for (const int variable : scopes[factor].subspan(1)) {
      if (sets.find(variable) == sets.find(scopes[factor][0])) return false;
      sets.unite(variable, scopes[factor][0]);
    }
  }
  return true;
}

}  // namespace rsmap
