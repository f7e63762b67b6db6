// Belief propagation is exact on a tree, so there the junction tree can check every form of the vector kernel.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/networks.hpp"

namespace rsmap::test {
namespace {

void define(Database& database, double field_weight, const std::string& pairs) {
  database.execute(fmt::format(R"(
    CREATE TEMPLATE own WEIGHT {} AS SELECT sin(n.x * 9 + n.label) FROM node n;
    CREATE TEMPLATE pairs {} FROM edge e JOIN node a ON a.id = e.a JOIN node b ON b.id = e.b;
    CREATE MODEL m AS (own, pairs);)",
                               field_weight, pairs));
}

const std::vector<std::string> pair_forms{
    "WEIGHT 1.5 AS SELECT sin(a.label * 3 + b.label)",              // one shared table
    "WEIGHT 1.5 AS SELECT sin(a.label * 3 + b.label) * e.w",        // a table for each edge
    "WEIGHT 4 AS SELECT (a.label = b.label) * e.w",                 // Potts, attractive and repulsive
    "WEIGHT -25 AS SELECT a.label = b.label",                       // so strong that the nodes need care
    "WEIGHT 300 AS SELECT sin(a.label * 3 + b.label) * e.w * e.w",  // some tables beyond what floats can follow
};

}  // namespace

TEST_CASE("on a tree, belief propagation gives the exact marginals") {
  for (const int labels : {2, 3, 7, 8, 13, 21, 32, 37}) {
    for (const std::string& pairs : pair_forms) {
      for (const double field_weight : {1.0, 150.0}) {
        INFO(labels, " labels, ", pairs, ", field ", field_weight);
        Database database = random_graph(labels, 12, labels);
        define(database, field_weight, pairs);
        CHECK(disagreement(database, "INFER m WITH (method = 'exact')", "INFER m WITH (method = 'bp')") < 2e-5);
      }
    }
  }
}

TEST_CASE("a hub's messages cancel without underflow") {
  Database database = random_graph(1, 3001, 3);
  database.execute("UPDATE edge SET a = 0, b = rowid; UPDATE node SET x = iif(id <= 1500, 1, -1)");
  database.execute(R"(
    CREATE TEMPLATE own WEIGHT 6 AS SELECT n.x * (n.label - 1) FROM node n WHERE n.id > 0;
    CREATE TEMPLATE pairs WEIGHT 3 AS SELECT a.label = b.label FROM edge e JOIN node a ON a.id = e.a JOIN node b ON b.id = e.b;
    CREATE MODEL m AS (own, pairs);)");
  CHECK(disagreement(database, "INFER m WITH (method = 'exact')", "INFER m WITH (method = 'bp')") < 1e-3);
  CHECK(number(database, "SELECT p FROM belief_node_label WHERE id = 0 AND label = 0") ==
        doctest::Approx(0.5).epsilon(1e-3));
}

TEST_CASE("with weak links, loops change little, and the best world is found") {
  for (const int labels : {2, 4, 9}) {
    for (const std::string& pairs : {pair_forms[0], pair_forms[1], pair_forms[2]}) {
      INFO(labels, " labels, ", pairs);
      Database database = random_graph(labels, 20, labels, 3);
      define(database, 2, "WEIGHT 0.2" + pairs.substr(pairs.find(" AS")));
      CHECK(disagreement(database, "INFER m WITH (method = 'exact')", "INFER m WITH (method = 'bp')") < 2e-3);
      CHECK(number(database, "INFER m MAP WITH (method = 'bp'); SELECT log_score FROM rs_run") ==
            doctest::Approx(number(database, "INFER m MAP WITH (method = 'exact'); SELECT log_score FROM rs_run")));
    }
  }
}

TEST_CASE("the number of threads changes nothing") {
  Database database = random_graph(5, 6000, 5, 3000);
  define(database, 1, pair_forms[1]);
  CHECK(disagreement(database, "INFER m WITH (method = 'bp', sweeps = 7, threads = 1)",
                     "INFER m WITH (method = 'bp', sweeps = 7, threads = 2)") == 0);
}

TEST_CASE("damping does not pass for convergence") {
  Database database = random_graph(2, 30, 3, 20);
  define(database, 1, pair_forms[0]);
  CHECK(database.execute("INFER m WITH (method = 'bp', damping = 0.999, sweeps = 5, tolerance = 0.01)").rows[0][0] ==
        Value("not converged"));
}

}  // namespace rsmap::test
