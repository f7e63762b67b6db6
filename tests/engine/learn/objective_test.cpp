#include "learn/objective.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <random>

#include "learn/real_probe.hpp"
#include "learn/seen_weights.hpp"
#include "parse/parser.hpp"
#include "plan/model_planner.hpp"
#include "sql/internal_functions.hpp"
#include "support/enumeration.hpp"
#include "support/networks.hpp"
#include "support/workspace.hpp"
#include "unroll/unroll.hpp"

namespace rsmap::test {
namespace {

const std::vector<KnownVariable> variables{{"node", "label", "VALUES (0), (1), (2)"}};

std::vector<KnownTemplate> templates() {
  const std::string edges = " FROM edge e JOIN node a ON a.id = e.a JOIN node b ON b.id = e.b";
  return {{"own", "",
           "SELECT n.label, 5e6 + 1e5 * n.x AS area, iif(n.x > 0, n.x / 1e4, NULL) AS gap, iif(n.id % 2, 'odd', "
           "'even') AS kind FROM node n",
           1},
          {"pairs", "SYMMETRIC", "SELECT a.label, b.label, e.w" + edges, 2},
          {"gated", "", "SELECT (a.label - b.label) * e.w AS step" + edges + " WHERE a.label <> 1", 0},
          {"fixed", "WEIGHT 0.4", "SELECT a.label = b.label" + edges}};
}

Database labelled_graph(const std::string& known, const std::vector<KnownTemplate>& parts) {
  Database database = random_graph(7, 6, 3, 3);
  std::string names;
  for (const KnownTemplate& part : parts) {
    database.execute(part.definition());
    names += (names.empty() ? "" : ", ") + part.name;
  }
  database.execute(
      fmt::format("CREATE MODEL m AS ({}); UPDATE node SET label = id * id % 5 % 3 WHERE {}", names, known));
  return database;
}

struct Trial {
  Criterion criterion;
  Method method = Method::automatic;
  double entropy = 0;
  bool keeps_only_seen = false;
};

/// The largest error of the gradient against central differences, at a random point of the optimiser's space.
double gradient_error(Database& database, const Trial& trial) {
  Workspace workspace;
  database.prepare("VACUUM INTO ?").with(workspace.path("copy.db")).finish();
  const Connection connection(workspace.path("copy.db"));
  register_internal_functions(connection);
  Node statement = parse_statement("LEARN m");
  const ModelPlan plan = plan_model(Catalog(connection), statement);
  const SolveOptions options{.method = trial.method, .tolerance = 1e-6};
  Unrolled unrolled(connection, plan, {true, options.memory_bytes, options.control});
  Network& network = unrolled.network;
  const Evidence& evidence = unrolled.cells.evidence();
  const RealEvidence& reals = unrolled.cells.real_evidence();
  FitOptions fitting;
  if (trial.keeps_only_seen) keep_seen_weights(network, evidence, std::vector<bool>(evidence.size()), fitting);
  Objective objective(network, evidence, reals, trial.criterion, options);
  if (trial.entropy > 0) objective.add_entropy(trial.entropy);
  const Standardiser standardiser(network, survey_features(network, evidence, reals, objective.blocks()));
  std::vector<double> gradient(network.weight_count);
  const auto value_at = [&](std::vector<double> point) {
    standardiser.to_weights(point);
    return objective.evaluate(point, gradient).value;
  };

  std::mt19937 random(1);
  std::vector<double> point(network.weight_count);
  RealProbe(network, evidence, reals).guess_weights(point);
  standardiser.to_parameters(point);
  for (double& parameter : point) parameter += static_cast<double>(random() % 1001) / 2000 - 0.25;
  value_at(point);
  std::vector<double> exact = gradient;
  standardiser.to_parameter_gradient(exact);
  const double step = trial.method == Method::bp ? 1e-2 : 1e-5;
  double worst = 0;
  for (size_t i = 0; i < point.size(); ++i) {
    std::vector<double> moved = point;
    moved[i] += step;
    const double above = value_at(moved);
    moved[i] -= 2 * step;
    const double error = std::abs((above - value_at(moved)) / (2 * step) - exact[i]);
    worst = error <= worst ? worst : error;
    if (std::isnan(worst)) break;
  }
  return worst;
}

std::vector<KnownTemplate> with_count() {
  return {templates()[0],
          {"counted", "USING fft",
           "SELECT abs(sum(n.label) - 4) AS excess, CAST(max(n.label) AS TEXT) AS top FROM node n", 0}};
}

constexpr std::array criteria{Criterion::likelihood, Criterion::pseudolikelihood};

}  // namespace

TEST_CASE("gradients agree with finite differences") {
  for (const std::string known : {"TRUE", "id IN (0, 3, 4)"}) {
    for (const Criterion criterion : criteria) {
      INFO(known, ", criterion ", static_cast<int>(criterion));
      Database database = labelled_graph(known, templates());
      CHECK(gradient_error(database, {criterion, Method::exact}) < 1e-6);
      CHECK(gradient_error(database, {criterion, Method::exact, 0.7}) < 1e-6);
      CHECK(gradient_error(database, {criterion, Method::exact, 0, true}) < 1e-6);
      CHECK(gradient_error(database, {criterion, Method::bp}) < 2e-3);
      Database counting = labelled_graph(known, with_count());
      CHECK(gradient_error(counting, {criterion}) < 1e-4);
    }
  }
}

TEST_CASE("gradients on chains agree with finite differences") {
  const std::string steps = " FROM node a JOIN node b ON b.id = a.id + 1";
  for (const std::string features : {"", ", a.x, CAST(b.id % 3 AS TEXT) AS third"}) {
    Database database = labelled_graph(
        "id <> 2", {templates()[0], {"next", "", fmt::format("SELECT b.label, a.label{}{}", features, steps)}});
    CHECK(gradient_error(database, {Criterion::likelihood}) < 1e-6);
    CHECK(gradient_error(database, {Criterion::likelihood, Method::automatic, 0, true}) < 1e-6);
  }
}

TEST_CASE("gradients with REAL variables agree with finite differences") {
  for (const std::string known : {"TRUE", "id <> 2"}) {
    for (const Criterion criterion : criteria) {
      INFO(known, ", criterion ", static_cast<int>(criterion));
      Database database = labelled_graph(known, {templates()[0]});
      database.execute(R"(
        ALTER TABLE node ADD size REAL;
        UPDATE node SET size = x + id / 3.0 WHERE id IN (0, 1, 3, 5);
        CREATE VARIABLE node.size REAL;
        CREATE TEMPLATE sized AS SELECT n.label, n.size, n.size * n.size AS square FROM node n;
        CREATE TEMPLATE smooth AS SELECT pow(a.size - b.size, 2) AS gap FROM node a JOIN node b ON b.id = a.id + 1;
        CREATE OR REPLACE MODEL m AS (own, sized, smooth))");
      CHECK(gradient_error(database, {criterion, Method::exact}) < 1e-5);
    }
  }
}

TEST_CASE("the objectives are the probabilities that enumeration gives") {
  for (const std::vector<KnownTemplate>& parts : {templates(), with_count()}) {
    const auto log_z_without = [&](Database& database, const std::string& rows) {
      database.execute("SAVEPOINT hide; UPDATE node SET label = NULL WHERE " + rows);
      const double log_z = Enumeration(database, variables, parts).log_z;
      database.execute("ROLLBACK TO hide; RELEASE hide");
      return log_z;
    };
    // After two steps under a flat prior, the weights are some point and the objective is the loss alone.
    const auto objective = [](Database& database, const std::string& options) {
      return std::get<double>(
          database.execute("LEARN m WITH (" + options + ", prior_variance = 1e12, iterations = 2)").rows[0][6]);
    };
    for (const std::string features : {"'all'", "'seen'"}) {
      Database partly = labelled_graph("id IN (0, 3, 4)", parts);
      const double likelihood = objective(partly, "method = 'likelihood', features = " + features);
      CHECK(likelihood == doctest::Approx(log_z_without(partly, "TRUE") - log_z_without(partly, "FALSE")));
    }

    Database wholly = labelled_graph("TRUE", parts);
    const double pseudolikelihood = objective(wholly, "method = 'pseudolikelihood'");
    double expected = 0;
    for (int id = 0; id < 6; ++id)
      expected += log_z_without(wholly, fmt::format("id = {}", id)) - log_z_without(wholly, "FALSE");
    CHECK(pseudolikelihood == doctest::Approx(expected));
  }
}

}  // namespace rsmap::test
