#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>

#include "support/networks.hpp"

namespace rsmap::test {
namespace {

double log_choose(double n, double k) { return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1); }

/// Each of n alike variables, by summing over the binomial counts.
template <class Score>
double closed_form(int n, double field, const Score& score) {
  const auto weight = [&](int k) { return log_choose(n, k) + field * k + score(k); };
  double top = -HUGE_VAL;
  for (int k = 0; k <= n; ++k) top = std::max(top, weight(k));
  double total = 0;
  double on = 0;
  for (int k = 0; k <= n; ++k) {
    total += std::exp(weight(k) - top);
    on += std::exp(weight(k) - top) * k / n;
  }
  return on / total;
}

}  // namespace

TEST_CASE("every aggregate agrees with its table") {
  const std::vector<std::string> selects{
      "SELECT -abs(count(*) FILTER (WHERE n.label = 1) - 6) FROM node n",
      "SELECT -pow(sum(n.label * (n.id + 1)) - 80, 2) / 20 FROM node n",
      "SELECT avg(n.id) FROM node n WHERE n.label = 2",
      "SELECT -variance(n.label) * 9 FROM node n",
      "SELECT max(n.label) - 2 * min(n.label) FROM node n WHERE n.id < 5",
      "SELECT sum(n.id * 0.25) FROM node n WHERE n.label > 0 GROUP BY n.id % 2 HAVING count(*) < 3",
      "SELECT sum(n.label = r.label) % 3 FROM node r, node n WHERE r.id = 0 AND n.id > 0 GROUP BY r.id",
      "SELECT ln(sum(n.label) = 4 + r.label) FROM node r, node n WHERE r.id = 0 AND n.id > 0 GROUP BY r.id",
      "SELECT 90 * (sum(n.label * n.label * (n.id + 1)) = 143) FROM node n",
  };
  for (const std::string& select : selects) {
    INFO(select);
    Database database = random_graph(3, 8, 3);
    database.execute(fmt::format(R"(
      CREATE TEMPLATE own WEIGHT 3 AS SELECT n.x * n.label FROM node n;
      CREATE TEMPLATE tabled WEIGHT 1 USING exact AS {0};
      CREATE TEMPLATE summed WEIGHT 1 USING fft AS {0};
      CREATE MODEL by_table AS (own, tabled);
      CREATE MODEL by_sum AS (own, summed);)",
                                 select));
    CHECK(disagreement(database, "INFER by_table", "INFER by_sum WITH (method = 'bp')") < 1e-7);
    CHECK(number(database, "INFER by_sum MAP WITH (method = 'bp'); DELETE FROM rs_run RETURNING log_score") ==
          doctest::Approx(number(database, "INFER by_table MAP; DELETE FROM rs_run RETURNING log_score")));
  }
}

TEST_CASE("a count pulled deep into its tail, or two ways at once, is still right") {
  constexpr int n = 3000;
  const auto check = [&](const std::string& expression, const auto& score) {
    INFO(expression);
    Database database = random_graph(1, n, 2);
    database.execute(fmt::format(R"(
      CREATE TEMPLATE own WEIGHT -2 AS SELECT n.label FROM node n;
      CREATE TEMPLATE pull WEIGHT 1 AS SELECT {} FROM node n;
      CREATE MODEL m AS (own, pull);
      INFER m;)",
                                 expression));
    const double expected = closed_form(n, -2, score);
    CHECK(number(database, fmt::format("SELECT max(abs(p - {})) FROM belief_node_label WHERE label = 1", expected)) <
          1e-7);
  };
  check("-pow(sum(n.label) - 2900, 2) / 10", [](int k) { return -std::pow(k - 2900, 2) / 10; });
  check("ln(sum(n.label) = 2)", [](int k) { return k == 2 ? 0 : -HUGE_VAL; });
  const double lift = n * std::log1p(std::exp(-2)) + 2 * n;
  check(fmt::format("{} * (sum(n.label) = 3000)", lift), [&](int k) { return k == n ? lift : 0; });
}

TEST_CASE("a hard count leaves exact zeros, and its best world") {
  Database database = random_graph(4, 500, 2);
  database.execute(R"(
    CREATE TEMPLATE own WEIGHT 1 AS SELECT n.x * n.label FROM node n;
    CREATE TEMPLATE none_on HARD AS SELECT sum(n.label) = 0 FROM node n;
    CREATE TEMPLATE forty HARD AS SELECT sum(n.label) = 40 FROM node n;
    CREATE MODEL dark AS (own, none_on);
    CREATE MODEL some AS (own, forty);)");
  CHECK(number(database, "INFER dark; SELECT max(p) FROM belief_node_label WHERE label = 1") == 0);
  CHECK(number(database, "INFER some MAP; SELECT log_score FROM rs_run WHERE model = 'some'") ==
        doctest::Approx(number(database, "SELECT sum(x) FROM (SELECT x FROM node ORDER BY x DESC LIMIT 40)")));
}

TEST_CASE("a sampler follows every aggregate of a group too large for a table") {
  for (const char* item :
       {"-30 * variance(n.x)", "2 * avg(n.x) + max(n.x) - min(n.x)", "iif(sum(n.id) / count(*) > 8, 1, 0)"}) {
    INFO(std::string(item));
    Database database = random_graph(6, 17, 2);
    database.execute(fmt::format(R"(
      CREATE TEMPLATE tabled WEIGHT 1 USING exact AS SELECT {0} FROM node n WHERE n.label;
      CREATE TEMPLATE sampled WEIGHT 1 USING gibbs AS SELECT {0} FROM node n WHERE n.label;
      CREATE MODEL by_table AS (tabled);
      CREATE MODEL by_sampling AS (sampled);
      INFER by_table;
      CREATE TABLE earlier AS SELECT * FROM belief_node_label;
      INFER by_sampling;)",
                                 item));
    CHECK(number(database, "SELECT max(abs(e.p - b.p)) FROM earlier e JOIN belief_node_label b USING (id, label)") <
          0.04);
  }
}

}  // namespace rsmap::test
