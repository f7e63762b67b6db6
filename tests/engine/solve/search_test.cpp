#include <doctest/doctest.h>

#include <set>

#include "small_networks.hpp"
#include "solve/component_solver.hpp"
#include "support/log_math.hpp"

namespace rsmap::test {
namespace {

constexpr Question best_world{Question::Kind::best_worlds};

/// The samplers' methods search without ever turning to a junction tree.
SolveOptions searching() { return {.method = Method::gibbs, .exact_allowance = 1U << 20U}; }

SmallNetwork potts_grid(int seed, int side, int labels) {
  SmallNetwork network(seed, side * side, labels, labels);
  for (int variable = 0; variable < side * side; ++variable) {
    for (const int other : {variable % side + 1 < side ? variable + 1 : side * side, variable + side}) {
      const double bond = static_cast<double>(network.random() % 100) / 80;
      if (other < side * side)
        network.add_table({variable, other}, [&](const auto& pair) { return pair[0] == pair[1] ? bond : 0; });
    }
  }
  return network;
}

}  // namespace

TEST_CASE("search finds the best world of small loopy networks, and distinct runners-up") {
  for (int seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    SmallNetwork network(seed, 9, 2, 3);
    network.add_random_tables(14, 2 + seed % 2, 2, 0.1 * (seed % 3));
    if (seed % 5 == 0) network.add_sum({0, 2, 4}, {0, impossible, 1, -1, impossible, 2, 0}, "gibbs");
    const AllWorlds truth(network);
    if (truth.scores.empty()) {
      CHECK_THROWS_AS(static_cast<void>(network.solve(best_world, searching())), Contradiction);
      continue;
    }
    const std::vector<World> worlds = network.solve({Question::Kind::best_worlds, 4}, searching()).worlds;
    CHECK(worlds[0].score == doctest::Approx(truth.scores[0]));
    CHECK(worlds.size() == std::min<size_t>(4, truth.scores.size()));
    std::set<std::vector<int>> distinct;
    for (size_t rank = 0; rank < worlds.size(); ++rank) {
      CHECK(distinct.insert(worlds[rank].labels).second);
      CHECK(worlds[rank].score == doctest::Approx(network.score(worlds[rank].labels)));
      CHECK(worlds[rank].score <= worlds[rank == 0 ? 0 : rank - 1].score);
    }
  }
}

TEST_CASE("search matches the junction tree on Potts grids") {
  for (int seed = 0; seed < 4; ++seed) {
    const SmallNetwork network = potts_grid(seed, 7, 4);
    const double best = network.solve(best_world, {.method = Method::exact}).worlds[0].score;
    CHECK(network.solve(best_world, searching()).worlds[0].score == doctest::Approx(best));
  }
}

TEST_CASE("one cut proves the best world of an attractive binary grid") {
  const SmallNetwork network = potts_grid(1, 14, 2);
  const Solution solution = network.solve(best_world, {.exact_allowance = 1});
  CHECK(solution.outcome.status == Status::exact);
  CHECK(solution.worlds[0].score ==
        doctest::Approx(network.solve(best_world, {.method = Method::exact}).worlds[0].score));
}

TEST_CASE("search keeps a hard count that is too large for a table") {
  SmallNetwork network(5, 200, 2, 2);
  std::vector<int> all(200);
  std::iota(all.begin(), all.end(), 0);
  std::vector<double> scores(201, impossible);
  scores[30] = 0;
  network.add_sum(all, scores, "gibbs");
  // The best world switches on the 30 variables that gain most.
  const auto gain = [&](int variable) { return network.model.scores[variable][1] - network.model.scores[variable][0]; };
  std::sort(all.begin(), all.end(), [&](int a, int b) { return gain(a) > gain(b); });
  std::vector<int> expected(200);
  for (int rank = 0; rank < 30; ++rank) expected[all[rank]] = 1;
  CHECK(network.solve(best_world, {.exact_allowance = 1U << 23U}).worlds[0].labels == expected);
}

}  // namespace rsmap::test
