#include <doctest/doctest.h>

#include <map>

#include "small_networks.hpp"
#include "solve/component_plan.hpp"
#include "solve/component_solver.hpp"
#include "support/log_math.hpp"
#include "support/parallel.hpp"

namespace rsmap::test {
namespace {

void check_exact(const SmallNetwork& network, const SolveOptions& options = {.method = Method::exact}) {
  const AllWorlds truth(network);
  if (truth.scores.empty()) {
    CHECK_THROWS_AS(static_cast<void>(network.solve({}, options)), Contradiction);
    return;
  }
  const Solution solution = network.solve({}, options);
  CHECK(solution.outcome.status == Status::exact);
  CHECK(solution.outcome.log_z.value_or(0) == doctest::Approx(truth.log_z).epsilon(1e-9));
  CHECK(truth.largest_error(solution) < 1e-9);

  const std::vector<World> worlds = network.solve({Question::Kind::best_worlds, 5}, options).worlds;
  REQUIRE(worlds.size() == std::min<size_t>(5, truth.scores.size()));
  for (size_t rank = 0; rank < worlds.size(); ++rank) {
    CHECK(worlds[rank].score == doctest::Approx(truth.scores[rank]).epsilon(1e-9));
    CHECK(network.score(worlds[rank].labels) == doctest::Approx(truth.scores[rank]).epsilon(1e-9));
  }
}

SmallNetwork dense_network(int seed, int variables, int least_labels, int most_labels, double strength) {
  SmallNetwork network(seed, variables, least_labels, most_labels);
  for (int a = 0; a < variables; ++a) {
    for (int b = 0; b < a; ++b) {
      if (network.random() % 5 != 0) network.add_random_table({a, b}, strength);
    }
  }
  return network;
}

}  // namespace

TEST_CASE("the junction tree agrees with enumeration") {
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    SmallNetwork network(seed, 8, 1, 4);
    network.add_random_tables(3 + seed % 12, 4, seed % 5 == 0 ? 900 : 2, seed % 3 == 0 ? 0.25 : 0);
    check_exact(network);
  }
}

TEST_CASE("trees of pairs agree with enumeration, at any width and range") {
  for (int seed = 0; seed < 48; ++seed) {
    CAPTURE(seed);
    const bool wide = seed % 8 == 1;
    const int variables = wide ? 3 : 6;
    SmallNetwork network(seed, variables, wide ? 5 : 1, wide ? 38 : 5);
    const double strength = seed % 4 == 2 ? 60.0 * seed / 4 : 2;
    for (int variable = 0; variable < variables; ++variable) {
      network.add_random_table({variable}, strength);
      if (variable > 0)
        network.add_random_table({variable, static_cast<int>(network.random() % variable)}, strength,
                                 seed % 3 == 0 ? 0.3 : 0);
    }
    check_exact(network);
  }
}

TEST_CASE("tables of many blocks agree with enumeration") {
  check_exact(dense_network(1, 14, 2, 2, 1));
  check_exact(dense_network(2, 14, 2, 2, 400));
  check_exact(dense_network(3, 8, 3, 5, 1));
}

TEST_CASE("threads change no digit of exact inference, whatever the order of elimination") {
  const SmallNetwork network = dense_network(4, 22, 2, 2, 0.5);
  Solution one;
  with_threads(1, [&] { one = network.solve({}, {.method = Method::exact}); });
  const Solution many = network.solve({}, {.method = Method::exact});
  CHECK(std::equal(one.probabilities.begin(), one.probabilities.end(), many.probabilities.begin()));

  // A marginal is a ratio of two Zs, and those need no pass down the tree.
  for (const int variable : {0, 9, 21}) {
    SmallNetwork fixed = network;
    fixed.add_table({variable}, [](const std::vector<int>& labels) { return labels[0] == 0 ? 0 : impossible; });
    const double log_ratio =
        fixed.solve({}, {.method = Method::exact}).outcome.log_z.value_or(0) - many.outcome.log_z.value_or(0);
    CHECK(many.probabilities[many.first_label[variable]] == doctest::Approx(std::exp(log_ratio)).epsilon(1e-9));
  }
}

TEST_CASE("exact regions joined as a tree are exact, and so are small large cliques on a loop") {
  for (int seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    SmallNetwork network(seed, 11, 2, 2);
    network.add_sum({0, 1, 2, 3}, {0, 1, -1, impossible, 0.5}, "exact");
    network.add_sum({3, 4, 5}, {1, 0, 0, 2}, "exact");
    network.add_sum({3}, {0, 0.7}, "exact");
    for (const std::vector<int>& scope : {std::vector{5, 6}, {6, 7}, {7, 5}, {0, 8}, {8, 9, 10}})
      network.add_random_table(scope, 2);
    if (seed % 2 == 1) network.add_random_table({10, 7}, 2);
    check_exact(network);
    check_exact(network, {});
  }
}

TEST_CASE("exact samples come in the right proportions") {
  SmallNetwork network(7, 5, 2, 2);
  network.add_random_tables(6, 3, 1.5, 0.1);
  constexpr int count = 40000;
  const Solution solution = network.solve({Question::Kind::samples, count});
  CHECK(solution.outcome.status == Status::exact);
  std::map<std::vector<int>, double> frequencies;
  for (const World& world : solution.worlds) frequencies[world.labels] += 1.0 / count;
  const double log_z = AllWorlds(network).log_z;
  for (const auto& [labels, frequency] : frequencies) {
    const double probability = std::exp(network.score(labels) - log_z);
    CHECK(std::abs(frequency - probability) < 4.5 * std::sqrt(probability / count));
  }
  CHECK(solution.worlds.back().score == doctest::Approx(network.score(solution.worlds.back().labels)));
}

TEST_CASE("belief propagation is right on a tree of Potts, sparse and logical tables") {
  for (int seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    SmallNetwork network(seed, 3, 6, 6);
    for (int variable = 3; variable < 10; ++variable) {
      network.model.cardinality.push_back(2);
      network.add_random_table({variable}, seed < 4 ? 1 : 800);
    }
    network.add_table({0, 1}, [&](const auto& labels) {
      return labels[0] != labels[1] ? 0 : seed % 2 ? impossible : 40;
    });
    network.add_table(
        {1, 2}, [](const auto& labels) { return (labels[0] + 1) % 6 == labels[1] ? 0.1 * labels[0] : impossible; });
    network.add_table({2, 3, 4, 5, 6, 7, 8, 9}, [&](const std::vector<int>& labels) {
      const int sum = std::accumulate(labels.begin(), labels.end(), 0);
      return seed % 4 < 2 ? (sum == 0 ? impossible : 0) : 1.5 * (sum % 2);
    });
    const AllWorlds truth(network);
    const Solution solution = network.solve({}, {.method = Method::bp});
    CHECK(truth.largest_error(solution) < 1e-6);
    CHECK(solution.outcome.log_z.value_or(0) == doctest::Approx(truth.log_z));
  }
}

TEST_CASE("where belief propagation fails, the engine tries something better") {
  const SmallNetwork network = dense_network(5, 14, 2, 2, 4);
  const AllWorlds truth(network);
  REQUIRE(truth.largest_error(network.solve({}, {.method = Method::bp})) > 0.02);
  const SolveOptions frugal{.sweeps = 3, .exact_allowance = 2000};
  const Network unrolled = network.network();
  const Evidence evidence(14, unknown);
  const FactorGraph graph(unrolled, {evidence});
  CHECK(plan_components(graph, {})[0].method == "junction_tree");
  const Solution solution = network.solve({}, frugal);
  CHECK(solution.outcome.status == Status::exact);
  CHECK(truth.largest_error(solution) < 1e-9);
}

TEST_CASE("exact inference keeps to the memory budget and the timeout") {
  const SmallNetwork network = dense_network(6, 28, 2, 2, 0.1);
  SolveOptions options{.method = Method::exact, .memory_bytes = 1U << 20U};
  CHECK_THROWS_WITH(static_cast<void>(network.solve({}, options)), doctest::Contains("memory budget"));
  options.method = Method::automatic;
  const Solution reference = network.solve({}, options);
  CHECK(reference.outcome.status == Status::converged);

  SolveOptions hurried{.method = Method::exact};
  hurried.control.set_timeout(0);
  const Solution solution = network.solve({}, hurried);
  CHECK(solution.outcome.status == Status::not_converged);
  CHECK(std::abs(solution.probabilities[0] - reference.probabilities[0]) < 0.1);

  const Interruption interrupted(true);
  CHECK_THROWS_WITH(static_cast<void>(network.solve({}, {.control = Control(interrupted, {})})), "interrupted");
}

}  // namespace rsmap::test
