// What regression files cannot reach: the exact shape of messages, warnings, EXPLAIN's rows and interruption.
#include <doctest/doctest.h>

#include <atomic>
#include <thread>

#include "support/networks.hpp"
#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

Database with_model(int nodes, int extra_edges) {
  Database database = random_graph(1, nodes, 3, extra_edges);
  database.execute(R"(
    CREATE TABLE tag (node INTEGER, value REAL);
    INSERT INTO tag SELECT id, x FROM node;
    CREATE TEMPLATE tagged WEIGHT 1 AS SELECT n.label * t.value FROM node n LEFT JOIN tag t ON t.node = n.id;
    CREATE TEMPLATE pairs WEIGHT 1 AS SELECT a.label = b.label FROM edge e JOIN node a ON a.id = e.a JOIN node b ON b.id = e.b;
    CREATE TEMPLATE counted WEIGHT -1 AS SELECT abs(sum(n.label) - 30) FROM node n;
    CREATE TEMPLATE absent WEIGHT 1 AS SELECT n.label FROM node n WHERE n.id < 0;
    CREATE MODEL m AS (tagged, pairs);
    CREATE MODEL everything AS (tagged, pairs, counted, absent);)");
  return database;
}

}  // namespace

TEST_CASE("a mistake gets its file, line, caret and the nearest name") {
  Database database = with_model(3, 0);
  CHECK_THROWS_WITH(
      database.run({"-- é\nCREATE TEMPLATE é WEIGHT 1 AS\n\tSELECT 'é', n.lable FROM node n;", "model.sql"}),
      "model.sql:3:16: no such column: n.lable; did you mean 'label'?\n"
      "   SELECT 'é', n.lable FROM node n;\n"
      "                 ^^^^^");
}

TEST_CASE("nesting past any use is refused, not overflowed") {
  Database database = with_model(3, 0);
  CHECK_THROWS_WITH(database.execute("CREATE TEMPLATE t AS SELECT " + std::string(100000, '(')),
                    doctest::Contains("nested too deeply"));
}

TEST_CASE("EXPLAIN gives sizes, backends and hints, and changes nothing") {
  Database database = with_model(40, 0);
  std::string warnings;
  database.on_warning([&](const std::string& text) { warnings += text; });
  const Result plan = database.execute("EXPLAIN INFER everything");
  const auto text = [&](size_t row, size_t column) { return std::get<std::string>(plan.rows.at(row).at(column)); };
  CHECK(plan.rows.at(1).at(1) == Value(std::int64_t{39}));
  CHECK(plan.rows.at(2).at(2) == Value(std::int64_t{1}));
  CHECK(text(2, 3) == "fft");
  CHECK(contains(text(0, 7), "CREATE INDEX tag_node ON tag (node)"));
  CHECK(contains(text(1, 6), "SCAN e"));
  CHECK(contains(warnings, "template absent unrolls to nothing"));
  CHECK(number(database, "SELECT count(*) FROM rs_run") == 0);
}

TEST_CASE("a timeout gives the beliefs so far, and says so") {
  Database database = with_model(200, 400);
  const Result run = database.execute("INFER m WITH (method = 'bp', sweeps = 1000000000, tolerance = 0, timeout = 0)");
  CHECK(run.rows[0][0] == Value("not converged"));
  CHECK(number(database, "SELECT sum(p) FROM belief_node_label") == doctest::Approx(200));
}

TEST_CASE("an interruption leaves the earlier results") {
  Database database = with_model(200, 400);
  const double before = number(database, "INFER m WITH (method = 'bp'); SELECT sum(p * label) FROM belief_node_label");
  database.execute("UPDATE tag SET value = 0");
  std::atomic<bool> ended = false;
  std::thread user([&] {
    for (; !ended; std::this_thread::sleep_for(std::chrono::milliseconds(20))) database.interrupt();
  });
  CHECK_THROWS_WITH(database.execute("INFER m WITH (method = 'bp', sweeps = 1000000000, tolerance = 0)"),
                    doctest::Contains("interrupted"));
  ended = true;
  user.join();
  CHECK(number(database, "SELECT sum(p * label) FROM belief_node_label") == before);
}

}  // namespace rsmap::test
