// The application's own functions, backends and readers.
#include <doctest/doctest.h>

#include <cmath>

#include "support/networks.hpp"
#include "support/odometer.hpp"

namespace rsmap::test {
namespace {

constexpr const char* pairs =
    " AS SELECT (a.label > b.label) * e.w FROM edge e JOIN node a ON a.id = e.a "
    "JOIN node b ON b.id = e.b;";

RegionAnswer enumerate(const RegionProblem& problem) {
  RegionAnswer answer;
  std::vector<int> limits;
  for (const auto& field : problem.fields) {
    limits.push_back(static_cast<int>(field.size()));
    answer.log_beliefs.emplace_back(field.size());
  }
  for (const auto& factor : problem.factors) answer.factor_probabilities.emplace_back(factor.scores.size());
  std::vector<int> world(limits.size());
  const auto entry = [&](size_t factor) {
    size_t index = 0;
    for (const int variable : problem.factors[factor].variables) index = index * limits[variable] + world[variable];
    return index;
  };
  double z = 0;
  do {
    double score = 0;
    for (size_t i = 0; i < world.size(); ++i) score += problem.fields[i][world[i]];
    for (size_t i = 0; i < problem.factors.size(); ++i) score += problem.factors[i].scores[entry(i)];
    const double weight = std::exp(score);
    z += weight;
    for (size_t i = 0; i < world.size(); ++i) {
      double& belief = answer.log_beliefs[i][world[i]];
      belief = problem.maximises ? std::max(belief, weight) : belief + weight;
    }
    for (size_t i = 0; i < problem.factors.size(); ++i) answer.factor_probabilities[i][entry(i)] += weight;
  } while (next_combination(world, limits));
  for (auto& beliefs : answer.log_beliefs) {
    for (double& belief : beliefs) belief = std::log(belief);
  }
  for (auto& table : answer.factor_probabilities) {
    for (double& probability : table) probability /= z;
  }
  answer.log_z = std::log(z);
  return answer;
}

}  // namespace

TEST_CASE("a function of variables is a feature, and replacing it takes effect") {
  Database database = random_graph(1, 4, 3);
  database.execute("CREATE TEMPLATE sql WEIGHT 1 AS SELECT 2 * n.label * n.x FROM node n; CREATE MODEL a AS (sql)");
  database.add_function("pull", [](int label, double x) { return label * x; });
  database.execute("CREATE TEMPLATE own WEIGHT 1 AS SELECT pull(n.label, n.x) FROM node n; CREATE MODEL b AS (own)");
  CHECK(disagreement(database, "INFER a", "INFER b") > 0.01);
  database.add_function("pull", [](int label, double x) { return 2 * label * x; });
  CHECK(disagreement(database, "INFER a", "INFER b") < 1e-12);
  CHECK(number(database, "SELECT pull(NULL, 1) IS NULL") == 1);
  CHECK_THROWS_WITH(database.execute("SELECT pull('a', 1)"), doctest::Contains("pull(): expected an integer, not 'a'"));
  CHECK_THROWS_WITH(Database(":memory:").execute("SELECT pull(1, 1)"), doctest::Contains("no such function"));
}

TEST_CASE("a backend gives the engine's own marginals, best world and weights") {
  Database database = random_graph(2, 6, 3, 4);
  double given = 0;
  database.add_backend({"Brute", {"Level"}, [&](const RegionProblem& problem) {
                          if (!problem.options.empty()) given = problem.options.at("level");
                          return enumerate(problem);
                        }});
  database.execute(std::string("CREATE TEMPLATE own WEIGHT 2 USING brute (level = -1.5)") + pairs +
                   "CREATE TEMPLATE built_in WEIGHT 2" + pairs + R"(
    CREATE TEMPLATE field WEIGHT 1 AS SELECT n.label * n.x FROM node n;
    CREATE TABLE leaf (id INTEGER PRIMARY KEY, up INTEGER);
    INSERT INTO leaf (id) VALUES (1), (4);
    CREATE VARIABLE leaf.up BOOLEAN;
    CREATE TEMPLATE hangs WEIGHT 1 AS SELECT l.up * n.label FROM leaf l JOIN node n ON n.id = l.id;
    CREATE MODEL a AS (own, field, hangs); CREATE MODEL b AS (built_in, field, hangs))");
  CHECK(disagreement(database, "INFER a", "INFER b") < 1e-6);
  CHECK(given == -1.5);
  CHECK(number(database, "INFER a MAP; SELECT log_score FROM rs_run WHERE model = 'a'") ==
        doctest::Approx(number(database, "INFER b MAP; SELECT log_score FROM rs_run WHERE model = 'b'")));

  const auto learned = [&](const std::string& backend) {
    return number(database,
                  "UPDATE node SET label = id % 3; CREATE OR REPLACE TEMPLATE t " + backend + pairs +
                      "CREATE OR REPLACE MODEL c AS (t); LEARN c WITH (method = likelihood, tolerance = 1e-9);"
                      "SELECT value FROM rs_weight WHERE model = 'c' AND feature <> 'bias'");
  };
  CHECK(learned("USING brute") == doctest::Approx(learned("")).epsilon(1e-4));
}

TEST_CASE("a backend belongs to one Database, and its faults are named") {
  Database database = random_graph(2, 3, 2);
  const std::string create = std::string("CREATE TEMPLATE t WEIGHT 1 USING own") + pairs + "CREATE MODEL m AS (t)";
  database.add_backend({"own", {}, [](const RegionProblem&) { return RegionAnswer(); }});
  CHECK_THROWS_WITH(random_graph(2, 3, 2).execute(create), doctest::Contains("no such backend: own"));
  CHECK_THROWS_WITH(database.execute(create + "; INFER m"), doctest::Contains("backend own failed on template t"));
  database.add_backend({"own", {}, [](const RegionProblem&) -> RegionAnswer { throw std::runtime_error("no luck"); }});
  CHECK_THROWS_WITH(database.execute("INFER m"), doctest::Contains("no luck"));
  CHECK_THROWS_WITH(database.add_backend({"FFT", {}, enumerate}), doctest::Contains("built-in"));
}

TEST_CASE("a reader gets its options, and leaves nothing if it throws") {
  Database database(":memory:");
  database.add_reader({{".log"}, {"fail"}, [](Database& into, const Import& import) {
                         into.execute("CREATE TABLE " + import.name + " (x)");
                         if (import.options.contains("fail")) throw Error("a bad line");
                         return Result{{"path"}, {{import.path}}};
                       }});
  CHECK_THROWS_WITH(database.execute("IMPORT 'a.log' WITH (fail = 1)"), doctest::Contains("a bad line"));
  CHECK(database.execute("IMPORT 'a.log'").rows.at(0).at(0) == Value("a.log"));
}

}  // namespace rsmap::test
