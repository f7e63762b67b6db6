#include "solve/search/crossover.hpp"

namespace rsmap {

bool adopt_better_parts(Assignment& state, std::span<const int> other) {
  const LocalModel& model = state.model;
  const std::vector<int> own = state.labels();
  std::vector<bool> reached(own.size());
  std::vector<bool> crossed(model.graph.factor_count());
  std::vector<int> part;
  const auto reach = [&](int variable) {
    if (!reached[variable] && own[variable] != other[variable]) part.push_back(variable);
    reached[variable] = true;
  };
  bool improved = false;
  for (int first = 0; first < std::ssize(own); ++first) {
    part.clear();
    reach(first);
    Merit gain;
    size_t next = 0;
    while (next < part.size()) {  // the part grows on the way
      const int variable = part[next++];
      const std::span<const Merit> merits = state.weigh(variable);
      gain += merits[other[variable]] - merits[own[variable]];
      state.set(variable, other[variable]);
      for (const int factor : model.incidence[variable]) {
        if (!crossed[factor])
          std::for_each(model.graph.scopes[factor].begin(), model.graph.scopes[factor].end(), reach);
        crossed[factor] = true;
      }
    }
    // Rounding gathers with each step, and must not pass for a gain.
    const bool gains = gain.beats({1e-9 * static_cast<double>(part.size()), 0});
    for (const int variable : part) state.set(variable, gains ? other[variable] : own[variable]);
    improved = improved || gains;
  }
  state.work += static_cast<double>(own.size());
  return improved;
}

}  // namespace rsmap
