#include <doctest/doctest.h>

#include "small_networks.hpp"
#include "solve/component_solver.hpp"
#include "support/log_math.hpp"
#include "support/parallel.hpp"

namespace rsmap::test {
namespace {

/// The error must be small, and no larger than the sampler says.
void check_sampled(const SmallNetwork& network, Method method, int samples = 8000) {
  const AllWorlds truth(network);
  const SolveOptions options{.method = method, .samples = samples};
  if (truth.scores.empty()) {
    CHECK_THROWS_AS(static_cast<void>(network.solve({}, options)), Contradiction);
    return;
  }
  const Solution solution = network.solve({}, options);
  const double reported = solution.outcome.sampling_error.value_or(1);
  CHECK(solution.outcome.status == Status::sampled);
  CHECK(!solution.outcome.log_z);
  CHECK(reported < 0.03);
  CHECK(truth.largest_error(solution) < 4 * reported + 1e-4);
}

SmallNetwork ring(int variables, double same, double different) {
  SmallNetwork network(1, variables, 2, 2);
  for (int variable = 0; variable < variables; ++variable) {
    network.add_table({variable, (variable + 1) % variables},
                      [&](const std::vector<int>& labels) { return labels[0] == labels[1] ? same : different; });
  }
  return network;
}

std::vector<int> all_of(const SmallNetwork& network) {
  std::vector<int> variables(network.model.cardinality.size());
  std::iota(variables.begin(), variables.end(), 0);
  return variables;
}

}  // namespace

TEST_CASE("samplers agree with enumeration, however tight the constraints") {
  for (int seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    SmallNetwork network(seed, 7, 2, 2 + seed % 2);
    network.add_random_tables(7, 3, 1.2, 0.15 * (seed % 4));
    check_sampled(network, Method::gibbs);
    check_sampled(network, Method::mcsat);
  }
}

TEST_CASE("repair moves leave no bias that a long run could see") {
  // Five things, of which being the same is transitive.
  SmallNetwork network(3, 10, 2, 2);
  const auto pair = [](int a, int b) { return b * (b - 1) / 2 + a; };
  for (int c = 0; c < 5; ++c) {
    for (int b = 0; b < c; ++b) {
      for (int a = 0; a < b; ++a) {
        network.add_table({pair(a, b), pair(a, c), pair(b, c)},
                          [](const auto& labels) { return labels[0] + labels[1] + labels[2] == 2 ? impossible : 0; });
      }
    }
  }
  check_sampled(network, Method::mcsat, 100000);
}

TEST_CASE("samplers cross between worlds that no single change joins") {
  check_sampled(ring(12, 0, impossible), Method::gibbs);
  check_sampled(ring(12, 30, 0), Method::mcsat);
  for (const double others : {impossible, -40.0}) {
    SmallNetwork network(2, 12, 2, 2);
    std::vector<double> scores(13, others);
    scores[4] = 0;
    if (others != impossible)
      std::generate(scores.begin(), scores.end(), [&, sum = 0]() mutable { return others * std::abs(sum++ - 4); });
    network.add_sum(all_of(network), scores, "gibbs");
    check_sampled(network, Method::automatic);
  }
}

TEST_CASE("a trapped sampler says so") {
  const Solution solution = ring(12, 30, 0).solve({}, {.method = Method::gibbs, .samples = 2000});
  CHECK(solution.outcome.status == Status::not_converged);
  CHECK(solution.outcome.sampling_error.value_or(0) > 0.1);
}

TEST_CASE("a sampler proves a contradiction that no single constraint shows") {
  CHECK_THROWS_AS(static_cast<void>(ring(11, impossible, 0).solve({}, {.method = Method::mcsat})), Contradiction);
}

TEST_CASE("sampled regions exchange messages with the others") {
  for (int seed = 0; seed < 4; ++seed) {
    CAPTURE(seed);
    SmallNetwork network(seed, 11, 2, 2);
    network.add_sum({0, 1, 2, 3}, {0, 1, -1, impossible, 0.5}, "gibbs");
    network.add_sum({4, 5, 6}, {1, 0, 0, 2}, seed % 2 ? "mcsat" : "gibbs");
    for (const std::vector<int>& scope : {std::vector{3, 4}, {6, 7}, {7, 8}, {8, 6}, {0, 9, 10}})
      network.add_random_table(scope, 2);
    check_sampled(network, Method::automatic);
    CHECK_THROWS_WITH(static_cast<void>(network.solve({}, {.method = Method::exact})),
                      doctest::Contains("is not exact"));
  }
}

TEST_CASE("samples depend on the seed and not on the threads") {
  SmallNetwork network(9, 30, 2, 3);
  network.add_random_tables(40, 3, 1, 0.05);
  SolveOptions options{.method = Method::mcsat, .samples = 2000};
  const Question question{Question::Kind::samples, 10};
  Solution one;
  with_threads(1, [&] { one = network.solve(question, options); });
  const Solution many = network.solve(question, options);
  CHECK(std::equal(one.probabilities.begin(), one.probabilities.end(), many.probabilities.begin()));
  CHECK(one.worlds.back().labels == many.worlds.back().labels);
  for (const World& world : many.worlds) CHECK(world.score == doctest::Approx(network.score(world.labels)));
  options.seed = 1;
  CHECK(network.solve(question, options).worlds.back().labels != many.worlds.back().labels);
}

TEST_CASE("a sampler estimates log Z and expected features for learning") {
  SmallNetwork network(4, 14, 2, 2);
  std::vector<double> scores(15);
  for (int sum = 0; sum < 15; ++sum) scores[sum] = -std::abs(sum - 10) / 2.0;
  network.add_sum(all_of(network), scores, "gibbs");
  const double log_z = AllWorlds(network).log_z;
  // The expected feature is the slope of log Z along its weight.
  constexpr double step = 1e-5;
  SmallNetwork stronger = network;
  stronger.large.clear();
  for (double& score : scores) score *= 1 + step;
  stronger.add_sum(all_of(network), scores, "gibbs");
  const double slope = (AllWorlds(stronger).log_z - log_z) / step;

  const Network unrolled = network.network();
  const Evidence evidence(14, unknown);
  const FactorGraph graph(unrolled, {evidence});
  const std::vector<double> weights{1};
  const Tables tables(graph, weights);
  const SolveOptions options{.samples = 20000, .needs_log_z = true};
  ComponentSolver solver(graph, graph.components[0], options);
  std::vector<double> totals(1);
  std::vector<double> probabilities(28);
  Expectations expectations(tables, totals);
  const Outcome outcome = solver.marginals(tables, probabilities, &expectations);
  CHECK(outcome.status == Status::sampled);
  CHECK(std::abs(outcome.log_z.value_or(0) - log_z) < 0.05);
  CHECK(std::abs(totals[0] - slope) < 0.03);
}

}  // namespace rsmap::test
