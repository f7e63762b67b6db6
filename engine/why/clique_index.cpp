#include "why/clique_index.hpp"

#include <algorithm>

namespace rsmap {

CliqueIndex::CliqueIndex(const Network& network) : first_real(static_cast<int>(network.cardinality.size())) {
  for (int index = 0; index < std::ssize(network.templates); ++index) {
    const Cliques& cliques = network.templates[index];
    for (int clique = 0; clique < static_cast<int>(cliques.size()); ++clique) {
      entries.push_back({Form::table, index, clique});
      cells_of.add(cliques.variables[clique]);
    }
  }
  for (int clique = 0; clique < std::ssize(network.large); ++clique) {
    const auto owner = std::find_if(network.templates.begin(), network.templates.end(), [&](const Cliques& cliques) {
      return cliques.name == network.large[clique]->name;
    });
    entries.push_back({Form::large, static_cast<int>(owner - network.templates.begin()), clique});
    cells_of.add(network.large[clique]->variables);
  }
  for (int clique = 0; clique < static_cast<int>(network.real.size()); ++clique) {
    entries.push_back({Form::real, network.real.template_of[clique], clique});
    for (const int variable : network.real.discretes[clique]) cells_of.push(variable);
    for (const int real : network.real.reals[clique]) cells_of.push(first_real + real);
    cells_of.close();
  }
  cliques_of = Lists<int>::grouped(first_real + network.real.start.size(), [&](const auto& add) {
    for (int clique = 0; clique < std::ssize(entries); ++clique) {
      for (const int cell : cells_of[clique]) add(cell, clique);
    }
  });
}

}  // namespace rsmap
