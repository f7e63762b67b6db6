#include "learn/objective.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <random>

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

/// The largest error of the gradient against central differences, at a random point.
double gradient_error(Database& database, Criterion criterion, Method method) {
  Workspace workspace;
  database.prepare("VACUUM INTO ?").with(workspace.path("copy.db")).finish();
  const Connection connection(workspace.path("copy.db"));
  register_internal_functions(connection);
  Node statement = parse_statement("LEARN m");
  const ModelPlan plan = plan_model(Catalog(connection), statement);
  const SolveOptions options{.method = method, .tolerance = 1e-6};
  const Unrolled unrolled(connection, plan, {true, options.memory_bytes, options.control});
  Objective objective(unrolled.network, unrolled.cells.evidence(), criterion, 2, options);

  std::mt19937 random(1);
  std::vector<double> point(unrolled.network.weight_count);
  for (double& parameter : point) parameter = static_cast<double>(random() % 1001) / 2000 - 0.25;
  std::vector<double> gradient(point.size());
  std::vector<double> ignored(point.size());
  objective.evaluate(point, gradient);
  const double step = method == Method::bp ? 1e-2 : 1e-5;
  double worst = 0;
  for (size_t i = 0; i < point.size(); ++i) {
    std::vector<double> moved = point;
    moved[i] += step;
    const double above = objective.evaluate(moved, ignored);
    moved[i] -= 2 * step;
    worst = std::max(worst, std::abs((above - objective.evaluate(moved, ignored)) / (2 * step) - gradient[i]));
  }
  return worst;
}

}  // namespace

TEST_CASE("gradients agree with finite differences") {
  std::vector<KnownTemplate> with_count = templates();
  with_count.erase(with_count.begin() + 1, with_count.end());
  with_count.push_back({"counted", "USING fft",
                        "SELECT abs(sum(n.label) - 4) AS excess, CAST(max(n.label) AS TEXT) AS top FROM node n"});
  for (const std::string known : {"TRUE", "id IN (0, 3, 4)"}) {
    for (const Criterion criterion : {Criterion::likelihood, Criterion::pseudolikelihood}) {
      INFO(known, ", criterion ", static_cast<int>(criterion));
      Database database = labelled_graph(known, templates());
      CHECK(gradient_error(database, criterion, Method::exact) < 1e-6);
      CHECK(gradient_error(database, criterion, Method::bp) < 2e-3);
      Database counting = labelled_graph(known, with_count);
      CHECK(gradient_error(counting, criterion, Method::automatic) < 1e-4);
    }
  }
}

TEST_CASE("the objectives are the probabilities that enumeration gives") {
  const auto log_z_without = [](Database& database, const std::string& rows) {
    database.execute("SAVEPOINT hide; UPDATE node SET label = NULL WHERE " + rows);
    const double log_z = Enumeration(database, variables, templates()).log_z;
    database.execute("ROLLBACK TO hide; RELEASE hide");
    return log_z;
  };
  // After two steps under a flat prior, the weights are some point and the objective is the loss alone.
  const auto objective = [](Database& database, const std::string& method) {
    return std::get<double>(
        database.execute("LEARN m WITH (method = '" + method + "', prior_variance = 1e12, iterations = 2)").rows[0][6]);
  };
  Database partly = labelled_graph("id IN (0, 3, 4)", templates());
  const double likelihood = objective(partly, "likelihood");
  CHECK(likelihood == doctest::Approx(log_z_without(partly, "TRUE") - log_z_without(partly, "FALSE")));

  Database wholly = labelled_graph("TRUE", templates());
  const double pseudolikelihood = objective(wholly, "pseudolikelihood");
  double expected = 0;
  for (int id = 0; id < 6; ++id)
    expected += log_z_without(wholly, fmt::format("id = {}", id)) - log_z_without(wholly, "FALSE");
  CHECK(pseudolikelihood == doctest::Approx(expected));
}

}  // namespace rsmap::test
