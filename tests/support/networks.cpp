#include "support/networks.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

namespace rsmap::test {

Database random_graph(unsigned seed, int node_count, int label_count, int extra_edges) {
  std::mt19937 random(seed);
  const auto real = [&] { return static_cast<double>(random() % 20001) / 10000 - 1; };
  Database database(":memory:");
  database.execute(fmt::format(R"(
    CREATE TABLE node (id INTEGER PRIMARY KEY, label INTEGER, x REAL);
    CREATE TABLE edge (a INTEGER, b INTEGER, w REAL);
    CREATE DOMAIN labels AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {}) SELECT i FROM n;
    CREATE VARIABLE node.label IN labels;)",
                               label_count));
  Statement node = database.prepare("INSERT INTO node VALUES (?, NULL, ?)");
  Statement edge = database.prepare("INSERT INTO edge VALUES (?, ?, ?)");
  for (int id = 0; id < node_count; ++id) node.with(id, real()).finish();
  for (int count = 1; count < node_count + extra_edges; ++count) {
    const auto later = count < node_count ? count : 1 + random() % (node_count - 1);
    const auto earlier = random() % later;
    const double weight = real();
    (count % 2 == 0 ? edge.with(later, earlier, weight) : edge.with(earlier, later, weight)).finish();
  }
  return database;
}

double number(Database& database, const std::string& sql) {
  const Value value = database.execute(sql).rows.at(0).at(0);
  return std::holds_alternative<double>(value) ? std::get<double>(value)
                                               : static_cast<double>(std::get<std::int64_t>(value));
}

double disagreement(Database& database, const std::string& first, const std::string& second) {
  const std::string read_log_z = "; DELETE FROM rs_run RETURNING log_z";
  const double log_z = number(database, first + read_log_z);
  database.execute("DROP TABLE IF EXISTS earlier; CREATE TABLE earlier AS SELECT * FROM belief_node_label");
  const double log_z_error = std::abs(number(database, second + read_log_z) - log_z) / std::max(1.0, std::abs(log_z));
  return std::max(
      log_z_error,
      number(database, "SELECT max(abs(e.p - b.p)) FROM earlier e JOIN belief_node_label b USING (id, label)"));
}

}  // namespace rsmap::test
