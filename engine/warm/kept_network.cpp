#include "warm/kept_network.hpp"

#include "warm/cannot_reuse.hpp"

namespace rsmap {
namespace {

/// Whether an item mixes text with numbers, or vectors of two lengths, shows only among all the rows.
bool has_same_features(const Cliques& whole, const Cliques& part) {
  std::set<std::string_view> in_part;
  for (const Feature& feature : part.features) {
    if (feature.role != Feature::Role::sparse) in_part.insert(feature.name);
  }
  size_t shared = 0;
  for (const Feature& feature : whole.features) {
    if (in_part.contains(feature.name)) {
      ++shared;
    } else if (feature.role == Feature::Role::number &&
               (feature.missing < 0 || !in_part.contains(whole.features[feature.missing].name))) {
      return false;
    }
  }
  return shared == in_part.size();
}

size_t potential_bytes(const Cliques& cliques) {
  size_t bytes = sizeof cliques + cliques.feature_lists.bytes() + cliques.scores.size() * sizeof(double) +
                 cliques.potentials.size() * sizeof(Potential) + cliques.features.size() * sizeof(Feature);
  for (const Pattern& pattern : cliques.patterns)
    bytes += sizeof pattern + (pattern.entries.size() + pattern.cases.size() + pattern.rows.size()) * sizeof(int);
  return bytes;
}

}  // namespace

KeptNetwork::KeptNetwork(Unrolled& unrolled, Weights weights, Origins origins, const Solution& solution)
    : template_sizes_(unrolled.network.templates.size()), origins_(std::move(origins)) {
  reserve(unrolled.network);
  std::vector<int> kept;
  for_each_cell(unrolled.cells, [&](Cell cell, int variable) {
    kept.push_back(add_variable(unrolled.cells, cell, variable, Fate::stays));
    if (!is_free(variable)) return;
    std::copy_n(&solution.probabilities[solution.first_label[variable]], cardinality(variable),
                belief(variable).begin());
  });
  sorted_cells_ = cells_.size();
  add_cliques(unrolled.network, weights, kept, Fate::stays);
}

/// With room for later edits, which would otherwise copy every array.
void KeptNetwork::reserve(const Network& network) {
  const size_t variables = 2 * network.cardinality.size();
  const size_t cliques = 2 * network.clique_count();
  cells_.reserve(variables);
  evidence_.reserve(variables);
  beliefs_.reserve(variables, 2 * std::reduce(network.cardinality.begin(), network.cardinality.end(), size_t{0}));
  variables_.reserve(cliques, 2 * cliques);
  batch_of_.reserve(cliques);
  potential_of_.reserve(cliques);
}

int KeptNetwork::add_variable(const Cells& cells, Cell cell, int variable, Fate fate) {
  cells_.push_back(cell);
  evidence_.push_back(cells.evidence()[variable]);
  variable_fates_.push_back(fate);
  for (size_t label = 0; label < cells.labels(variable).labels.size(); ++label) beliefs_.push(0);
  beliefs_.close();
  return variable_count() - 1;
}

void KeptNetwork::add_cliques(Network& network, Weights weights, std::span<const int> kept, Fate fate) {
  for (size_t index = 0; index < network.templates.size(); ++index) {
    Cliques& cliques = network.templates[index];
    if (fate == Fate::arrives && cliques.size() == 0) continue;
    template_sizes_[index] += static_cast<std::int64_t>(cliques.size());
    for (size_t clique = 0; clique < cliques.size(); ++clique) {
      for (const int variable : cliques.variables[clique]) variables_.push(kept[variable]);
      variables_.close();
    }
    batch_of_.insert(batch_of_.end(), cliques.size(), batches_.size());
    clique_fates_.insert(clique_fates_.end(), cliques.size(), fate);
    potential_of_.insert(potential_of_.end(), cliques.potential_of.begin(), cliques.potential_of.end());

    const Weights own = weights.subspan(cliques.first_weight, cliques.weight_rows * cliques.features.size());
    cliques.first_weight = 0;
    cliques.variables = Lists<int>();
    cliques.potential_of = std::vector<std::uint32_t>();
    batch_bytes_ += potential_bytes(cliques) + own.size_bytes();
    batches_.push_back({index, std::move(cliques), {own.begin(), own.end()}});
  }
}

void KeptNetwork::retire(const TracedModel& model, const RowSets& changed) {
  for (int variable = 0; variable < variable_count(); ++variable) {
    const Cell cell = cells_[variable];
    if (variable_fates_[variable] == Fate::stays && changed[model.table_of(cell.column)].contains(cell.rowid))
      variable_fates_[variable] = Fate::leaves;
  }
  for (int clique = 0; clique < clique_count(); ++clique) {
    const std::vector<int>& tables = origins_.branches[clique]->origin_tables();
    const std::span<const std::int64_t> rowids = origins_.rowids[clique];
    for (size_t part = 0; part < rowids.size() && clique_fates_[clique] == Fate::stays; ++part) {
      if (!changed[tables[part]].contains(rowids[part])) continue;
      clique_fates_[clique] = Fate::leaves;
      --template_sizes_[batches_[batch_of_[clique]].in_template];
    }
  }
}

void KeptNetwork::edit(const TracedModel& model, const RowSets& changed, Unrolled& part, Weights weights,
                       const Origins& origins) {
  for (size_t index = 0; index < template_sizes_.size(); ++index) {
    const Cliques& cliques = part.network.templates[index];
    if (cliques.size() > 0 && !has_same_features(batches_[index].cliques, cliques))
      throw CannotReuse("the features have changed");
  }
  const std::vector<std::int64_t> sizes_before = template_sizes_;
  retire(model, changed);
  std::vector<int> kept;
  for_each_cell(part.cells, [&](Cell cell, int variable) {
    if (changed[model.table_of(cell.column)].contains(cell.rowid))
      later_cells_[cell] = add_variable(part.cells, cell, variable, Fate::arrives);
    kept.push_back(find(cell));
  });
  add_cliques(part.network, weights, kept, Fate::arrives);
  origins_.branches.insert(origins_.branches.end(), origins.branches.begin(), origins.branches.end());
  for (size_t clique = 0; clique < origins.rowids.size(); ++clique) origins_.rowids.add(origins.rowids[clique]);
  for (size_t index = 0; index < sizes_before.size(); ++index) {
    if ((sizes_before[index] == 0) != (template_sizes_[index] == 0)) throw CannotReuse("the warnings have changed");
  }
}

void KeptNetwork::settle() {
  for (std::vector<Fate>* fates : {&variable_fates_, &clique_fates_}) {
    for (Fate& fate : *fates) fate = exists(fate, Version::after) ? Fate::stays : Fate::gone;
  }
}

int KeptNetwork::find(Cell cell) const {
  if (const auto later = later_cells_.find(cell); later != later_cells_.end()) return later->second;
  const std::span<const Cell> sorted = std::span(cells_).first(sorted_cells_);
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), cell);
  if (found == sorted.end() || *found != cell) throw CannotReuse("a row has appeared unseen");
  return static_cast<int>(found - sorted.begin());
}

std::int64_t KeptNetwork::unknown_count(Version version) const {
  std::int64_t count = 0;
  for (int variable = 0; variable < variable_count(); ++variable)
    count += is_free(variable) && exists(variable_fates_[variable], version) ? 1 : 0;
  return count;
}

void KeptNetwork::free_variables(int clique, std::vector<int>& free) const {
  free.clear();
  for (const int variable : variables_[clique]) {
    if (is_free(variable)) free.push_back(variable);
  }
  if (!std::is_sorted(free.begin(), free.end())) std::sort(free.begin(), free.end());
}

void KeptNetwork::add_scores(int clique, std::span<const int> free, std::span<double> table) const {
  const std::span<const int> all = variables_[clique];
  Projection projection;
  std::uint32_t base = 0;
  if (!std::equal(all.begin(), all.end(), free.begin(), free.end())) {
    std::vector<int> cardinalities;
    std::vector<int> places;
    for (const int variable : all) {
      const auto place = std::find(free.begin(), free.end(), variable);
      cardinalities.push_back(cardinality(variable));
      places.push_back(place == free.end() ? -1 : static_cast<int>(place - free.begin()));
      base = base * cardinality(variable) + (is_free(variable) ? 0 : evidence_[variable]);
    }
    projection = Projection(cardinalities, places);
  }
  const Batch& batch = batches_[batch_of_[clique]];
  PotentialView(batch.cliques, potential_of_[clique], projection, base).add_scores(batch.weights, table);
}

size_t KeptNetwork::bytes() const {
  constexpr size_t map_node_bytes = 64;
  return cells_.size() * (sizeof(Cell) + sizeof(int) + sizeof(Fate)) + later_cells_.size() * map_node_bytes +
         beliefs_.bytes() + batch_bytes_ + origins_.bytes() + variables_.bytes() +
         clique_fates_.size() * (2 * sizeof(std::uint32_t) + sizeof(Fate));
}

}  // namespace rsmap
