#include <doctest/doctest.h>

#include <cmath>
#include <filesystem>
#include <random>

#include "support/networks.hpp"
#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

Database with_model() {
  Database database = random_graph(1, 5, 2);
  database.execute("CREATE TEMPLATE own WEIGHT 1 AS SELECT n.label * n.x FROM node n; CREATE MODEL m AS (own)");
  return database;
}

Error::Cause cause_of(Database& database, const char* sql) {
  try {
    database.execute(sql);
  } catch (const Error& error) {
    return error.cause();
  }
  throw std::logic_error("it did not fail");
}

}  // namespace

TEST_CASE("typed rows convert without guessing") {
  Database database(":memory:");
  const std::vector<float> features{1.5, -2};
  using Row = std::tuple<int, double, std::string, std::optional<int>, std::vector<float>>;
  CHECK(database.query<int, double, std::string, std::optional<int>, std::vector<float>>(
            "SELECT ?, 2, ?, ?, ?", 7, "é", std::nullopt, features) == std::vector{Row{7, 2, "é", {}, features}});
  CHECK_THROWS_WITH(database.query<int>("SELECT NULL AS n"), "column n: expected an integer, not NULL");
  CHECK_THROWS_WITH(database.query<double>("SELECT '1' AS n"), "column n: expected a number, not '1'");
  CHECK_THROWS_WITH(database.query<unsigned>("SELECT -1"), doctest::Contains("range"));
  CHECK_THROWS_WITH(database.query<int>("SELECT 1, 2"), "the row has 2 columns, and 1 types were given");
}

TEST_CASE("an extended statement numbers its parameters as SQLite does") {
  Database database = with_model();
  const std::string condition = " WHERE id IN (?, :a, ?5, @b, :a, ?, $c, ?2, '?', /* :d */ ?1)";
  const Statement plain = database.prepare("SELECT 1 FROM node" + condition);
  const Statement extended = database.prepare("INFER m" + condition);
  REQUIRE(extended.parameter_count() == plain.parameter_count());
  for (int index = 1; index <= plain.parameter_count(); ++index)
    CHECK(extended.parameter_name(index) == plain.parameter_name(index));
}

TEST_CASE("parameters stand in scopes, options, paths and definitions") {
  Database database = with_model();
  Statement infer = database.prepare("INFER m WHERE id < 0-:n WITH (method = :method, sweeps = :sweeps)");
  infer.bind("method", "exact").bind(":sweeps", 3);
  for (const int count : {2, 4}) {
    REQUIRE(infer.bind("n", -count).step());
    CHECK(infer.get<int>(1) == count);
    CHECK(infer.text(1) == std::to_string(count));
  }
  CHECK_THROWS_WITH(infer.bind("sweps", 1), "there is no parameter sweps; did you mean ':sweeps'?");
  CHECK_THROWS_WITH(infer.bind("sweeps", 0).step(), doctest::Contains("<sql>:1:58: sweeps must be at least 1"));
  CHECK_THROWS_WITH(database.execute("INFER m WHERE ? AND nothing", "a long text"), doctest::Contains("<sql>:1:21:"));
  CHECK_THROWS_WITH(database.execute("INFER m WHERE id = :id"), doctest::Contains("the parameter :id has no value"));

  Workspace workspace;
  database.execute("IMPORT ? INTO t", workspace.write("it's.csv", "a,b\n1,2\n"));
  CHECK(number(database, "SELECT b FROM t") == 2);
  const std::string awkward = "x'); DROP TABLE node; --";
  database.execute("CREATE DOMAIN d AS (?, ?)", awkward, -3);
  CHECK(database.query<Value>("SELECT label FROM rs_domain WHERE name = 'd' ORDER BY position") ==
        std::vector<std::tuple<Value>>{awkward, std::int64_t{-3}});
}

TEST_CASE("a real parameter keeps every bit") {
  Database database = with_model();
  std::mt19937_64 random(0);
  Statement infer = database.prepare("INFER m WHERE x = ?");
  for (int trial = 0; trial < 100; ++trial) {
    const double x = std::ldexp(static_cast<double>(random()), static_cast<int>(random() % 200) - 230);
    database.execute("UPDATE node SET x = ? WHERE id = 0", x);
    REQUIRE(infer.with(x).step());
    CHECK(infer.integer(1) == 1);
  }
}

TEST_CASE("errors have causes") {
  Database database = with_model();
  CHECK(cause_of(database, "INFER n") == Error::Cause::statement);
  CHECK(cause_of(database, "SELEC 1") == Error::Cause::statement);
  CHECK(cause_of(database, "INSERT INTO node (id) VALUES (0)") == Error::Cause::constraint);
  database.execute("CREATE TEMPLATE no HARD AS SELECT n.label > 5 FROM node n; CREATE MODEL none AS (no)");
  CHECK(cause_of(database, "INFER none") == Error::Cause::contradiction);
  database.cancel_when([asked = 0]() mutable { return ++asked > 3; });
  CHECK(cause_of(database, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n") ==
        Error::Cause::interrupted);
}

TEST_CASE("check_only plans and makes empty tables, but solves and exports nothing") {
  Database database = with_model();
  Workspace workspace;
  database.execute("UPDATE node SET label = 9");  // any real run would refuse it
  database.check_only(true);
  CHECK(number(database, "INFER m; EXPLAIN INFER m; SELECT count(label_p) FROM inferred_node") == 0);
  database.execute("EXPORT MODEL m TO ?", workspace.path("m.sql"));
  CHECK(!std::filesystem::exists(workspace.path("m.sql")));
  for (const std::string verb : {"INFER", "LEARN", "EVALUATE"}) {
    CHECK_NOTHROW(database.execute(verb + " m"));
    CHECK_THROWS_WITH(database.execute(verb + " m WITH (sed = 1)"), doctest::Contains("no such option"));
    CHECK_THROWS_WITH(database.execute(verb + " m WHERE y = 1"), doctest::Contains("column y"));
  }
  database.check_only(false);
  CHECK_THROWS_WITH(database.execute("INFER m"), doctest::Contains("not one of its labels"));
}

}  // namespace rsmap::test
