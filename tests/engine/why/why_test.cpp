#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "support/enumeration.hpp"
#include "support/networks.hpp"
#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

const std::vector<KnownVariable> variables{{"node", "type", "VALUES ('a'), ('b'), ('c')"}};
const std::string pairs = " FROM edge e JOIN node a ON a.id = e.a JOIN node b ON b.id = e.b";
const std::vector<KnownTemplate> templates{
    {"shape", "", "SELECT type, x, colour FROM node", 1},
    {"along", "", "SELECT a.type, b.type, e.length" + pairs, 2},
    {"alike", "", "SELECT a.type = b.type AS same, e.length * (a.type < b.type) AS rises" + pairs},
    {"gated", "WEIGHT 0.7", "SELECT e.length" + pairs + " WHERE a.type = 'a' AND b.type <> 'c'"},
    {"apart", "HARD", "SELECT a.type <> 'b' OR b.type <> 'b'" + pairs + " WHERE e.length > 0.5"},
    {"crowd", "WEIGHT -0.4", "SELECT pow(count(*) FILTER (WHERE type = 'a'), 2) FROM node WHERE team GROUP BY team"}};

/// A random tree of five nodes. A sixth and a seventh hang on the fifth by an aggregate alone.
Database random_tree(unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> unit;
  Database database(":memory:");
  database.execute(
      "CREATE TABLE node (id INTEGER PRIMARY KEY, type TEXT, x REAL, colour TEXT, team INTEGER);"
      "CREATE TABLE edge (a, b, length); CREATE DOMAIN d AS ('a', 'b', 'c'); CREATE VARIABLE node.type IN d");
  for (int id = 1; id <= 7; ++id) {
    database.execute("INSERT INTO node VALUES (?, NULL, ?, ?, ?)", id, unit(random), id % 2 ? "red" : "blue", id >= 5);
    if (id > 1 && id <= 5)
      database.execute("INSERT INTO edge VALUES (?, ?, ?)", 1 + random() % (id - 1), id, unit(random));
  }
  database.execute("UPDATE node SET type = 'c' WHERE id = ?", 2 + random() % 6);
  for (const KnownTemplate& known : templates) database.execute(known.definition());
  database.execute("CREATE MODEL m AS (shape, along, alike, gated, apart, crowd)");
  draw_weights(database, variables, templates, seed);
  return database;
}

double log_odds(const Enumeration& truth, int id, const std::string& label, const std::string& versus) {
  const auto p = [&](const std::string& own) { return truth.marginals.at(fmt::format("node.type {} {}", id, own)); };
  return std::log(p(label) / p(versus));
}

}  // namespace

TEST_CASE("on a tree, the contributions add up to the enumerated log-odds against the runner-up") {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    Database database = random_tree(seed);
    const Enumeration truth(database, variables, templates);
    database.execute("INFER m");
    const auto sums = database.query<int, std::string, std::string, double, int>(
        "SELECT n.id, label, versus, sum(contribution), count(*) - count(template) "
        "FROM node n, why('node.type', n.id) WHERE n.type IS NULL GROUP BY n.id");
    REQUIRE(sums.size() == 6);
    CHECK(std::abs(number(database, "SELECT sum(contribution) - sum(centred) FROM why('node', 1)")) < 1e-9);
    for (const auto& [id, label, versus, sum, remainders] : sums) {
      CHECK(sum == doctest::Approx(log_odds(truth, id, label, versus)).epsilon(1e-9));
      CHECK(remainders == 0);
      CHECK(sum >= 0);
      for (const char* other : {"a", "b", "c"}) {
        if (other != label) CHECK(log_odds(truth, id, versus, other) >= 0);
      }
    }
  }
}

TEST_CASE("a neighbour's rows add up to what the log-odds lose without it") {
  for (unsigned seed = 5; seed <= 7; ++seed) {
    Database database = random_tree(seed);
    const double with = log_odds(Enumeration(database, variables, templates), 1, "b", "a");
    const double claimed = number(
        database,
        "SELECT sum(contribution) FROM why('node.type', 1, 'INFER m', 'b', 'a') WHERE neighbours GLOB 'node.type 2 *'");
    database.execute("DELETE FROM edge WHERE b = 2");
    const double without = log_odds(Enumeration(database, variables, templates), 1, "b", "a");
    CHECK(claimed == doctest::Approx(with - without).epsilon(1e-9));
  }
}

TEST_CASE("on a loop, the remainder makes up the enumerated log-odds") {
  Database database = random_tree(8);
  database.execute("UPDATE node SET type = NULL; INSERT INTO edge VALUES (1, 6, 0.3), (2, 7, 0.4), (1, 7, 0.2)");
  const Enumeration truth(database, variables, templates);
  const std::string rows = " FROM why('node.type', 1, 'INFER m', 'a', 'c')";
  CHECK(number(database, "SELECT sum(contribution)" + rows) ==
        doctest::Approx(log_odds(truth, 1, "a", "c")).epsilon(1e-9));
  CHECK(number(database, "SELECT count(*)" + rows + " WHERE feature = 'remainder'") == 1);
}

TEST_CASE("it warns when the results are out of date, and writes nothing itself") {
  Database database = random_tree(9);
  database.execute("INFER m");
  std::string warnings;
  database.on_warning([&](const std::string& text) { warnings += text; });
  database.execute("PRAGMA query_only = 1; SELECT * FROM why('node', 1); PRAGMA query_only = 0");
  CHECK(warnings == "");
  database.execute("UPDATE node SET x = 3 WHERE id = 1; SELECT * FROM why('node', 1)");
  CHECK(contains(warnings, "run INFER again"));
}

}  // namespace rsmap::test
