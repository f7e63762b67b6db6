#include "why/explanation.hpp"

#include <array>
#include <set>

namespace rsmap {

Explanation::Explanation(const RecalledNetwork& whole, Weights weights, PartSolver& solver, const Knowledge& knowledge,
                         int cell)
    : whole_(whole),
      weights_(weights),
      solver_(solver),
      knowledge_(knowledge),
      cell_(cell),
      influences_(influences_on(whole, knowledge, cell)),
      component_(connected_to(whole.index(), whole.index().cliques_of[cell],
                              [&](int other) { return knowledge.is_unknown(other); })) {
  for (const Influence& influence : influences_)
    neighbours_.insert(neighbours_.end(), influence.neighbours.begin(), influence.neighbours.end());
  std::vector<int> cells = neighbours_;
  cells.push_back(cell);
  solver.select(component_, knowledge);
  beliefs_ = solver.beliefs(cells);
  status_ = solver.status();
}

CellBeliefs Explanation::cavity_beliefs() {
  if (neighbours_.empty()) return {};
  std::set<int> own;
  for (const Influence& influence : influences_) own.insert(influence.cliques.begin(), influence.cliques.end());
  std::vector<int> others;
  std::set_difference(component_.begin(), component_.end(), own.begin(), own.end(), std::back_inserter(others));
  solver_.select(others, knowledge_);
  return solver_.beliefs(neighbours_);
}

Explanation::Reason Explanation::reason_for(std::span<const int> cliques) const {
  const CliqueIndex& index = whole_.index();
  std::set<int> templates;
  std::set<int> cells;
  for (const int clique : cliques) {
    const std::span<const int> members = index.cells_of[clique];
    if (std::find(members.begin(), members.end(), cell_) == members.end()) continue;
    templates.insert(index.entries[clique].in_template);
    cells.insert(members.begin(), members.end());
  }
  cells.erase(cell_);
  return {{templates.begin(), templates.end()}, {cells.begin(), cells.end()}};
}

Explanation::Reason Explanation::solve_influence(const Influence& influence, const CellBeliefs& cavity,
                                                 const Contest& contest) {
  CellBeliefs fields;
  for (const int neighbour : influence.neighbours) fields[neighbour] = cavity.at(neighbour);
  solver_.select(influence.cliques, knowledge_, fields);
  const std::vector<double> message =
      solver_.logarithms(cell_, solver_.beliefs({&cell_, 1})[cell_], std::array{contest.label, contest.versus});
  Reason reason = reason_for(influence.cliques);
  reason.contribution = reason.centred = message[contest.label] - message[contest.versus];
  return reason;
}

std::vector<Explanation::Reason> Explanation::reasons(int label, int versus) {
  const Contest contest{cell_, label, versus};
  const CellBeliefs cavity = cavity_beliefs();
  std::vector<Reason> found;
  // Rows of a template that bring the same cells together read best as one.
  std::map<std::tuple<int, std::vector<int>, int>, size_t> places;
  for (const Influence& influence : influences_) {
    whole_.inference().solving.control.proceed();
    if (!influence.is_small) {
      found.push_back(solve_influence(influence, cavity, contest));
      continue;
    }
    for (const LogOddsShare& share : share_out(whole_, weights_, knowledge_, influence, cavity, contest)) {
      Reason reason = reason_for({&share.clique, 1});
      const auto [place, is_new] =
          places.try_emplace({reason.templates[0], reason.neighbours, share.feature}, found.size());
      if (share.feature != LogOddsShare::whole_clique) {
        reason.feature = whole_.network().templates[reason.templates[0]].features[share.feature].name;
        reason.typical = whole_.typical(reason.templates[0])[share.feature];
      }
      Reason& total = is_new ? found.emplace_back(reason) : found[place->second];
      if (!is_new) total.typical += reason.typical;
      total.value += share.value;
      total.contribution += share.contribution;
      total.centred += share.centred;
    }
  }
  constexpr double rounding = 1e-12;
  std::erase_if(found, [](const Reason& reason) {
    return !(std::abs(reason.contribution) + std::abs(reason.centred) > rounding);
  });
  std::stable_sort(found.begin(), found.end(), [](const Reason& a, const Reason& b) {
    return std::abs(a.contribution) > std::abs(b.contribution);
  });
  return found;
}

}  // namespace rsmap
