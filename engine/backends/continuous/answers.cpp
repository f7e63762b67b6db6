#include "backends/continuous/answers.hpp"

namespace rsmap::continuous {
namespace {

[[noreturn]] void refuse_impossible(const Group& group, Weights weights, std::span<const int> labels) {
  Terms terms(group, weights);
  terms.set_labels(labels);
  const std::vector<std::pair<int, double>> faults = terms.faults(group.start());
  const int member = faults.empty() ? 0 : faults[0].first;
  throw RealFailure(group.kernel(member).quadratic
                        ? "contradiction: its score is minus infinity"
                        : "contradiction, or else a START is needed: no values were found that make it possible",
                    -1, group.cliques[member]);
}

}  // namespace

std::vector<int> labels_in(const Group& group, std::span<const int> all) {
  std::vector<int> labels;
  labels.reserve(group.discretes.size());
  for (const int variable : group.discretes) labels.push_back(all[variable]);
  return labels;
}

Answers::Answers(Weights weights, const Evidence& evidence, const Question& question, const Solution& solution,
                 RealSolution& reals)
    : scores(solution.worlds.size()),
      weights_(weights),
      evidence_(evidence),
      reduction_(question.kind == Question::Kind::best_worlds ? Reduction::max : Reduction::sum),
      solution_(solution),
      reals_(reals) {}

void Answers::write_moments(const Group& group, const Moments& moments) {
  for (int real = 0; real < group.size(); ++real) {
    reals_.mean[group.reals[real]] = moments.mean[real];
    reals_.sd[group.reals[real]] = std::sqrt(std::max(moments.variance[real], 0.0));
  }
}

void Answers::write_world(size_t world, Terms& terms, Conditional& conditional, const Fit& fit, Draws& draws) {
  const Point point = reduction_ == Reduction::max ? fit.mode : conditional.draw(draws);
  for (size_t real = 0; real < point.size(); ++real) reals_.worlds[world][terms.group.reals[real]] = point[real];
  scores[world] += reduction_ == Reduction::max ? fit.log_value : terms.score(point);
  terms.group.model.options.control.proceed();
}

void Answers::add_alone(const Group& group) {
  const Choice choice = choose(group);
  const std::unique_ptr<Conditional> conditional = make_conditional(group, choice, weights_);
  const std::vector<int> labels = labels_in(group, evidence_);
  const Fit fit = conditional->fit(labels, reduction_);
  if (fit.log_value == impossible) refuse_impossible(group, weights_, labels);
  outcome.include(fit.outcome);
  if (reduction_ == Reduction::sum) write_moments(group, conditional->moments());
  if (scores.empty()) return;
  Terms terms(group, weights_);
  terms.set_labels(labels);
  Draws draws(~group.seed());
  for (size_t world = 0; world < scores.size(); ++world) write_world(world, terms, *conditional, fit, draws);
}

void Answers::include_but_log_z(Outcome other) {
  other.log_z = 0;
  outcome.include(other);
}

void Answers::add_coupled_moments(const RealClique& clique, Fitter& fitter) {
  // The first is too little to show in the moments, and the second too little to speak for the status.
  constexpr double invisible = 1e-14;
  constexpr double unlikely = 1e-6;
  const Record& record = *clique.record;
  if (record.moments) return write_moments(clique.group, *record.moments);
  double total = 0;
  for (const auto& [labels, share] : record.shares) total += share;
  MixtureMoments mixture(clique.group.size());
  for (const auto& [labels, share] : record.shares) {
    if (share < invisible * total) continue;
    const Fit fit = fitter.fit(labels, Reduction::sum);
    if (fit.log_value == impossible) continue;
    mixture.add(fitter.conditional().moments(), share);
    if (share > unlikely * total) include_but_log_z(fit.outcome);
  }
  write_moments(clique.group, mixture.result());
}

/// The worlds' scores have what the clique's scorer gave, which now makes way for the score at the reals' values.
void Answers::add_coupled_worlds(const RealClique& clique, Fitter& fitter) {
  std::map<std::vector<int>, std::vector<size_t>> worlds_by_labels;
  for (size_t world = 0; world < scores.size(); ++world)
    worlds_by_labels[labels_in(clique.group, solution_.worlds[world].labels)].push_back(world);
  Terms terms(clique.group, weights_);
  Draws draws(~clique.group.seed());
  for (const auto& [labels, worlds] : worlds_by_labels) {
    const double counted = clique.scorer(weights_, labels, reduction_)->score();
    const Fit fit = fitter.fit(labels, reduction_);
    if (fit.log_value == impossible) {
      for (const size_t world : worlds) scores[world] = impossible;
      continue;
    }
    include_but_log_z(fit.outcome);
    terms.set_labels(labels);
    for (const size_t world : worlds) {
      scores[world] -= counted;
      write_world(world, terms, fitter.conditional(), fit, draws);
    }
  }
}

void Answers::add_coupled(const RealClique& clique) {
  include_but_log_z(clique.record->outcome);
  const bool was_sketched = clique.record->sketches[static_cast<size_t>(reduction_)] != nullptr;
  if (clique.group.size() == 0 && !was_sketched) return;
  Fitter fitter(clique, weights_);
  if (reduction_ == Reduction::sum) add_coupled_moments(clique, fitter);

  if (!scores.empty()) add_coupled_worlds(clique, fitter);
}

}  // namespace rsmap::continuous
