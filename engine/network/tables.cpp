#include "network/tables.hpp"

#include "support/log_math.hpp"

namespace rsmap {
namespace {

constexpr size_t max_cached_entries = size_t{1} << 22U;

bool underflows(std::span<const double> scores, double shift) {
  constexpr double smallest_normal_log = -700;
  return std::any_of(scores.begin(), scores.end(),
                     [&](double score) { return score != impossible && score - shift < smallest_normal_log; });
}

}  // namespace

Tables::Tables(const FactorGraph& graph, Weights weights)
    : graph(graph), weights_(weights), cache_slot_(graph.table_size.size(), -1) {
  for (int table = 0; table < std::ssize(cache_slot_); ++table) {
    const size_t offset = cached_scores_.size();
    const size_t size = graph.table_size[table];
    if (!graph.table_is_shared[table] || offset + size > max_cached_entries) continue;
    cached_scores_.resize(offset + size);
    cached_values_.resize(offset + size);
    const std::span<double> scores(&cached_scores_[offset], size);
    compute(table, scores);
    const double shift = exponentiate(scores, {&cached_values_[offset], size});
    cache_slot_[table] = static_cast<int>(cached_.size());
    cached_.push_back({table, offset, shift, underflows(scores, shift)});
  }
}

void Tables::compute(int table, std::span<double> scores) const {
  std::fill(scores.begin(), scores.end(), 0);
  for (const FactorGraph::Term& term : graph.table_terms[table]) graph.view(term).add_scores(weights_, scores);
}

std::span<const double> Tables::scores(int table, std::vector<double>& scratch) const {
  if (cache_slot_[table] >= 0) return {&cached_scores_[cached_[cache_slot_[table]].offset], graph.table_size[table]};
  scratch.resize(graph.table_size[table]);
  compute(table, scratch);
  return scratch;
}

Tables::Scaled Tables::scaled(int table, std::vector<double>& scratch) const {
  if (cache_slot_[table] >= 0) {
    const Cached& cached = cached_[cache_slot_[table]];
    return {{&cached_values_[cached.offset], graph.table_size[table]}, cached.shift, cached.underflows};
  }
  scores(table, scratch);
  const bool lost = underflows(scratch, largest(scratch));
  return {scratch, exponentiate(scratch, scratch), lost};
}

std::optional<Potts> Tables::potts(int table) const {
  Potts total{0, 0};
  for (const FactorGraph::Term& term : graph.table_terms[table]) {
    const std::optional<Potts> part = graph.view(term).potts(weights_);
    if (!part) return std::nullopt;
    total = {total.same + part->same, total.different + part->different};
  }
  return total;
}

void Tables::unary_scores(int first, int end, std::span<double> scores) const {
  for (int variable = first; variable < end; ++variable) {
    const auto own =
        scores.subspan(graph.first_label[variable] - graph.first_label[first], graph.cardinality(variable));
    const int table = graph.unary_table[variable];
    if (table == FactorGraph::no_table) {
      std::fill(own.begin(), own.end(), 0);
    } else if (cache_slot_[table] >= 0) {
      std::copy_n(&cached_scores_[cached_[cache_slot_[table]].offset], own.size(), own.begin());
    } else {
      compute(table, own);
    }
  }
}

double Tables::constant(Reduction reduction) const {
  double total = 0;
  for (const LargeFactor& factor : graph.large_constants) total += scorer(factor, reduction)->score();
  for (const FactorGraph::Term& term : graph.constants) graph.view(term).add_scores(weights_, {&total, 1});
  return total;
}

Expectations::Expectations(const Tables& tables, std::span<double> totals)
    : tables_(tables), totals_(totals), shared_(tables.cached_scores_.size()) {}

bool Expectations::wants(int table) const {
  if (table == FactorGraph::no_table) return false;
  const std::span<const FactorGraph::Term> terms = tables_.graph.table_terms[table];
  return std::any_of(terms.begin(), terms.end(),
                     [&](const auto& term) { return tables_.graph.network.templates[term.cliques].learned(); });
}

void Expectations::add(int table, std::span<const double> probabilities) {
  const int slot = tables_.cache_slot_[table];
  if (slot < 0) return distribute(table, probabilities);
  double* sums = &shared_[tables_.cached_[slot].offset];
  for (size_t entry = 0; entry < probabilities.size(); ++entry) sums[entry] += probabilities[entry];
}

void Expectations::add_constants() {
  const double certain = 1;
  for (const LargeFactor& factor : tables_.graph.large_constants)
    tables_.scorer(factor, Reduction::sum)->add_features(certain, totals_);
  for (const FactorGraph::Term& term : tables_.graph.constants)
    tables_.graph.view(term).add_expected_features({&certain, 1}, totals_);
}

void Expectations::finish() {
  for (const Tables::Cached& cached : tables_.cached_) {
    distribute(cached.table, {&shared_[cached.offset], tables_.graph.table_size[cached.table]});
  }
  std::fill(shared_.begin(), shared_.end(), 0);
}

void Expectations::distribute(int table, std::span<const double> probabilities) {
  for (const FactorGraph::Term& term : tables_.graph.table_terms[table]) {
    tables_.graph.view(term).add_expected_features(probabilities, totals_);
  }
}

}  // namespace rsmap
