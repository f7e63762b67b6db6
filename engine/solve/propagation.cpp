#include "solve/propagation.hpp"

#include <map>
#include <utility>

#include "backends/semiring.hpp"
#include "backends/table_region.hpp"

namespace rsmap {

const Subgraph& Propagation::add_part(std::span<const int> factors) {
  Part& part = parts_.emplace_back();
  if (std::ssize(factors) == graph_.factor_count()) return graph_;
  part.graph.emplace(graph_, factors);
  part.fields.resize(part.graph->label_count());
  part.messages.resize(part.graph->label_count());
  return *part.graph;
}

/// A region pads every message to its widest, so a few variables with many labels get a region of their own.
void Propagation::add_pairwise_parts(std::span<const int> factors) {
  const auto width = [&](int factor) {
    return pairwise::padded_width(
        std::max(graph_.cardinality(graph_.scopes[factor][0]), graph_.cardinality(graph_.scopes[factor][1])));
  };
  std::vector<int> left(factors.begin(), factors.end());
  while (!left.empty()) {
    constexpr double tolerable_waste = 4;
    double needed = 0;
    int widest = 0;
    for (const int factor : left) {
      needed += width(factor);
      widest = std::max(widest, width(factor));
    }
    const bool wasteful = static_cast<double>(left.size()) * widest > tolerable_waste * needed;
    const auto taken = !wasteful ? left.begin() : std::stable_partition(left.begin(), left.end(), [&](int factor) {
      return 2 * width(factor) < widest;
    });
    auto region = std::make_unique<pairwise::PairwiseRegion>(add_part({taken, left.end()}));
    parts_.back().pairwise = region.get();
    parts_.back().region = std::move(region);
    left.erase(taken, left.end());
  }
}

void Propagation::add_backend_parts(std::span<const int> factors, const RegionRequest& request) {
  const Backend& backend = *find_backend(request.use.choice->name);
  const auto add = [&](std::span<const int> members) {
    const Subgraph& graph = add_part(members);
    parts_.back().region = backend.make_region(graph, request);
  };
  if (backend.factor_by_factor) {
    for (const int& factor : factors) add({&factor, 1});
    return;
  }
  const Lists<int> groups = Subgraph(graph_, factors).connected_parts();
  for (size_t group = 0; group < groups.size(); ++group) {
    std::vector<int> members;
    for (const int member : groups[group]) members.push_back(factors[member]);
    add(members);
  }
}

void Propagation::divide(const Tables& tables, bool checks_ranges) {
  parts_.clear();
  std::vector<int> pairs;
  std::vector<int> others;
  std::map<int, std::vector<int>> named;
  std::vector<bool> has_regions;
  for (const BackendUse& use : tables.graph.backends)
    has_regions.push_back(find_backend(use.choice->name)->make_region);
  for (int factor = 0; factor < graph_.factor_count(); ++factor) {
    if (backends_[factor] != FactorGraph::automatic && has_regions[backends_[factor]]) {
      named[backends_[factor]].push_back(factor);
      continue;
    }
    const bool suits_floats =
        graph_.scopes[factor].size() == 2 &&
        (!checks_ranges || pairwise::score_range(tables, graph_.tables[factor], scratch_) <= pairwise::max_range);
    (suits_floats ? pairs : others).push_back(factor);
  }
  add_pairwise_parts(pairs);
  if (!others.empty()) {
    const Subgraph& graph = add_part(others);
    parts_.back().region = make_table_region(graph);
  }
  for (const auto& [backend, factors] : named)
    add_backend_parts(factors, {tables.graph, tables.graph.backends[backend], options_});
}

bool Propagation::load(const Tables& tables, Reduction reduction) {
  for (Part& part : parts_) {
    if (!part.pairwise) part.region->load(tables, reduction);
    if (part.pairwise && !part.pairwise->try_load(tables, reduction)) return false;
  }
  return true;
}

void Propagation::refresh_totals() {
  totals_.assign(fields_.size(), {});
  for (size_t label = 0; label < fields_.size(); ++label) totals_[label].multiply(fields_[label]);
  for (const Part& part : parts_) {
    const double* message = part.messages.data();
    for (const int variable : part.graph->outer_variable) {
      for (LogProduct& total : graph_.of(variable, totals_)) total.multiply(*message++);
    }
  }
}

void Propagation::give_fields(Part& part) {
  size_t label = 0;
  for (const int variable : part.graph->outer_variable) {
    for (const LogProduct& total : graph_.of(variable, totals_)) {
      part.fields[label] = total.without(part.messages[label]);
      ++label;
    }
  }
  part.region->set_fields(part.fields);
}

double Propagation::exchange(Part& part, double damping) {
  give_fields(part);
  double change = part.region->update(damping);
  scratch_.resize(part.fields.size());
  part.region->log_beliefs(scratch_);
  for (int variable = 0; variable < part.graph->variable_count(); ++variable) {
    const std::span<double> fresh = part.graph->of(variable, scratch_);
    const std::span<const double> field = part.graph->of(variable, part.fields);
    const std::span<double> stored = part.graph->of(variable, part.messages);
    const std::span<LogProduct> totals = graph_.of(part.graph->outer_variable[variable], totals_);
    belief_.assign(fresh.begin(), fresh.end());
    normalise_log_message(belief_);
    for (size_t label = 0; label < fresh.size(); ++label) fresh[label] = LogScale::divide(fresh[label], field[label]);
    normalise_log_message(fresh);
    for (size_t label = 0; label < fresh.size(); ++label) {
      if (field[label] == impossible) continue;  // the region was not asked about this label
      change = std::max(change, message_change(stored[label], fresh[label], belief_[label]));
      totals[label].divide(stored[label]);
      stored[label] = damped(stored[label], fresh[label], damping);
      totals[label].multiply(stored[label]);
    }
  }
  return change;
}

double Propagation::sweep(double damping) {
  if (parts_.size() == 1) return parts_[0].region->update(damping);
  refresh_totals();
  double change = 0;
  // Back and forth, so that news crosses a chain of regions in either direction.
  backwards_ = !backwards_;
  for (size_t i = 0; i < parts_.size(); ++i)
    change = std::max(change, exchange(parts_[backwards_ ? parts_.size() - 1 - i : i], damping));
  return change;
}

Outcome Propagation::run(const Tables& tables, std::span<const double> fields, Reduction reduction) {
  // Ranges are checked only once one has proved too wide, which spares the usual case a pass over every table.
  if (parts_.empty()) divide(tables, false);
  if (!load(tables, reduction)) {
    divide(tables, true);
    load(tables, reduction);
  }
  fields_ = fields;
  if (parts_.size() == 1) parts_[0].region->set_fields(fields);

  constexpr int patience = 20;
  constexpr double fallback_damping = 0.5;
  double damping = options_.damping.value_or(0);
  double earlier_change = -impossible;
  Outcome outcome{Status::not_converged, 0, std::nullopt};
  while (outcome.sweeps < options_.sweeps) {
    const double change = sweep(damping);
    outcome.status = change <= options_.tolerance ? Status::converged : Status::not_converged;
    if (++outcome.sweeps % patience == 0 && !options_.damping && std::exchange(earlier_change, change) < 1.25 * change)
      damping = fallback_damping;
    if (change < options_.tolerance) break;
    const auto describe = [&] { return fmt::format("sweep {}, largest change {:.2g}", outcome.sweeps, change); };
    if (!options_.control.proceed(describe)) break;
  }
  return outcome;
}

void Propagation::log_beliefs(std::span<double> beliefs) {
  if (parts_.size() == 1) return parts_[0].region->log_beliefs(beliefs);
  std::transform(totals_.begin(), totals_.end(), beliefs.begin(),
                 [](const LogProduct& total) { return total.value(); });
}

double Propagation::finish(std::span<double> probabilities, Expectations* expectations) {
  if (parts_.size() == 1) return parts_[0].region->finish(probabilities, expectations);
  // The Bethe estimate: each region's log Z, less what its variables have already counted.
  log_beliefs(probabilities);
  std::vector<double> own(graph_.variable_count());
  for (int variable = 0; variable < graph_.variable_count(); ++variable)
    own[variable] = softmax(graph_.of(variable, probabilities));
  double log_z = std::accumulate(own.begin(), own.end(), 0.0);
  for (Part& part : parts_) {
    if (log_z == impossible) break;
    give_fields(part);
    scratch_.resize(part.fields.size());
    log_z += part.region->finish(scratch_, expectations);
    for (const int variable : part.graph->outer_variable) log_z -= own[variable];
  }
  return log_z;
}

}  // namespace rsmap
