#include "backends/walk/assignment.hpp"

namespace rsmap {
namespace {

constexpr double work_of_large_score = 40;

}  // namespace

Assignment::Assignment(const LocalModel& model, std::span<const double> fields)
    : model(model),
      fields(fields),
      labels_(model.graph.variable_count()),
      sums_(2 * model.graph.label_count()),
      has_other_links_(!model.dense_links_.items().empty() || !model.wide_factors_.items().empty() ||
                       !model.large_factors_.empty()) {
  const Subgraph& graph = model.graph;
  for (int variable = 0; variable < graph.variable_count(); ++variable)
    scores_.resize(std::max<size_t>(scores_.size(), graph.cardinality(variable)));
  merits_.resize(scores_.size());
  for (int factor = 0; factor < graph.factor_count(); ++factor) {
    if (model.is_large(factor)) {
      scorers_.push_back(model.tables.scorer(model.tables.graph.large(graph.tables[factor]), model.reduction));
      large_scores_.push_back(scorers_.back()->score());
      continue;
    }
    for (const int variable : graph.scopes[factor]) {
      size_t label = graph.first_label[variable];
      for (const double score : scores_along(factor, variable)) {
        score == impossible ? sums_[graph.label_count() + label] += 1 : sums_[label] += score;
        ++label;
      }
    }
  }
}

void Assignment::flip(std::span<const int> variables) {
  double* const sums = sums_.data();
  size_t steps = variables.size();
  for (const int variable : variables) {
    const int label = labels_[variable] ^= 1;
    const Pair signs = Pair{-1, 1} * static_cast<double>(2 * label - 1);
    const std::span<const LocalModel::PottsLink> links = model.potts_links_[variable];
    for (const LocalModel::PottsLink link : links) add_to_pair(sums + link.target, signs * link.strength);
    steps += links.size();
    if (has_other_links_) follow_other_links(variable, 1 - label, label);
  }
  work += static_cast<double>(steps);
}

void Assignment::set_all(std::span<const int> labels) {
  // Large cliques are scored once, at the end.
  defers_large_scores_ = true;
  for (int variable = 0; variable < std::ssize(labels); ++variable) set(variable, labels[variable]);
  defers_large_scores_ = false;
  for (size_t large = 0; large < scorers_.size(); ++large) large_scores_[large] = scorers_[large]->score();
}

void Assignment::follow_other_links(int variable, int before, int after) {
  for (const LocalModel::DenseLink& link : model.dense_links_[variable]) {
    const double* added = &model.rows_[link.first_row + after * link.width];
    const double* removed = &model.rows_[link.first_row + before * link.width];
    double* __restrict sums = &sums_[link.target];
    for (size_t label = 0; label < link.width; ++label) sums[label] += added[label] - removed[label];
    work += 2 + static_cast<double>(link.width) / 2;
  }
  for (const int factor : model.wide_factors_[variable]) follow_wide_factor(factor, variable, before);
  for (const LocalModel::LargeLink& link : model.large_links_[variable]) {
    scorers_[link.large]->set(link.position, after);
    if (!defers_large_scores_) large_scores_[link.large] = scorers_[link.large]->score();
    work += work_of_large_score;
  }
}

void Assignment::follow_wide_factor(int factor, int variable, int before) {
  const Subgraph& graph = model.graph;
  const std::span<const int> scope = graph.scopes[factor];
  std::ptrdiff_t now = 0;
  std::ptrdiff_t earlier = 0;
  for (const int other : scope) {
    now = now * graph.cardinality(other) + labels_[other];
    earlier = earlier * graph.cardinality(other) + (other == variable ? before : labels_[other]);
  }
  const double* table = &model.scores_[model.stored_[model.table_of_[factor]].offset];
  std::ptrdiff_t stride = 1;
  for (size_t i = scope.size(); i-- > 0; stride *= graph.cardinality(scope[i])) {
    if (scope[i] == variable) continue;
    double* sums = &sums_[graph.first_label[scope[i]]];
    for (int label = 0; label < graph.cardinality(scope[i]); ++label) {
      const std::ptrdiff_t step = (label - labels_[scope[i]]) * stride;
      if (table[now + step] == table[earlier + step]) continue;
      const Merit change = Merit::of(table[now + step]) - Merit::of(table[earlier + step]);
      sums[label] += change.score;
      sums[graph.label_count() + label] += change.broken;
    }
    work += 3 * graph.cardinality(scope[i]);
  }
}

std::span<Merit> Assignment::weigh_tables(int variable) {
  const size_t first = model.graph.first_label[variable];
  const std::span<Merit> merits(merits_.data(), model.graph.cardinality(variable));
  for (size_t label = 0; label < merits.size(); ++label) {
    const double field = fields[first + label];
    merits[label] = {sums_[first + label], sums_[model.graph.label_count() + first + label]};
    merits[label] += field == impossible ? Merit{0, barred} : Merit{field, 0};
  }
  work += static_cast<double>(2 + merits.size());
  return merits;
}

std::span<Merit> Assignment::weigh(int variable) {
  const std::span<Merit> merits = weigh_tables(variable);
  for (const LocalModel::LargeLink& link : model.large_links_[variable]) {
    const std::span<const double> scores = scores_along(link, variable);
    for (size_t label = 0; label < merits.size(); ++label) merits[label] += Merit::of(scores[label]);
  }
  return merits;
}

int Assignment::large_index(int factor) const {
  const std::vector<int>& all = model.large_factors_;
  return static_cast<int>(std::lower_bound(all.begin(), all.end(), factor) - all.begin());
}

double Assignment::factor_score(int factor) const {
  return model.is_large(factor) ? large_scores_[large_index(factor)] : model.score(factor, labels_);
}

std::span<const double> Assignment::scores_along(const LocalModel::LargeLink& link, int variable) {
  const std::span<double> scores(scores_.data(), model.graph.cardinality(variable));
  Scorer& scorer = *scorers_[link.large];
  for (int label = 0; label < std::ssize(scores); ++label) {
    if (label == labels_[variable]) continue;
    scorer.set(link.position, label);
    scores[label] = scorer.score();
    work += work_of_large_score;
  }
  scorer.set(link.position, labels_[variable]);
  scores[labels_[variable]] = large_scores_[link.large];
  return scores;
}

std::span<const double> Assignment::scores_along(int factor, int variable) {
  if (model.is_large(factor)) {
    const std::span<const LocalModel::LargeLink> links = model.large_links_[variable];
    const auto precedes = [](const LocalModel::LargeLink& link, int large) { return link.large < large; };
    return scores_along(*std::lower_bound(links.begin(), links.end(), large_index(factor), precedes), variable);
  }
  const std::span<double> scores(scores_.data(), model.graph.cardinality(variable));
  model.scores_along(factor, variable, labels_, scores);
  work += static_cast<double>(4 + scores.size());
  return scores;
}

Merit Assignment::merit() const {
  Merit total;
  for (int variable = 0; variable < std::ssize(labels_); ++variable)
    total += Merit::of(model.graph.of(variable, fields)[labels_[variable]]);
  for (int factor = 0; factor < model.graph.factor_count(); ++factor) total += Merit::of(factor_score(factor));
  return total;
}

void Assignment::add_large_features(double share, std::span<double> totals) {
  for (const std::unique_ptr<Scorer>& scorer : scorers_) scorer->add_features(share, totals);
}

int best_label(std::span<const Merit> merits, int preferred) {
  int best = preferred;
  for (int label = 0; label < std::ssize(merits); ++label) best = merits[label].beats(merits[best]) ? label : best;
  return best;
}

}  // namespace rsmap
