#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <rsmap/database.hpp>

#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

constexpr int label_count = 3;
constexpr int asked_nodes = 6;

/// Map 0 is a ring with a chord, and unlabelled. The others are chains whose labels come in runs.
const char* const tables = R"(
  CREATE TABLE node (id INTEGER PRIMARY KEY, map_id INTEGER, type INTEGER);
  CREATE TABLE edge (a INTEGER, b INTEGER, PRIMARY KEY (a, b));
  CREATE TABLE hint (id INTEGER, type INTEGER, score REAL);
  INSERT INTO node (id, map_id) VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0);
  INSERT INTO edge VALUES (0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 0), (1, 4);
  INSERT INTO edge SELECT b, a FROM edge;)";

const char* const definitions = R"(
  CREATE DOMAIN types AS (0, 1, 2);
  CREATE VARIABLE node.type IN types;
  CREATE TEMPLATE one USING spn AS SELECT type FROM node;
  CREATE TEMPLATE two USING spn AS SELECT a.type, b.type FROM edge JOIN node a ON a.id = edge.a JOIN node b ON b.id = edge.b;
  CREATE TEMPLATE three USING spn (decompositions = 7) AS
    SELECT a.type, b.type, c.type FROM node a, edge p, node b, edge q, node c
    WHERE (p.a, p.b, q.a, q.b) = (a.id, b.id, b.id, c.id);
  CREATE TEMPLATE five USING spn AS
    SELECT a.type, b.type, c.type, d.type, e.type FROM node a, edge p, node b, edge q, node c, edge r, node d, edge s, node e
    WHERE (p.a, p.b, q.a, q.b, r.a, r.b, s.a, s.b) = (a.id, b.id, b.id, c.id, c.id, d.id, d.id, e.id) AND a.id % 3 = 0
      AND c.id % 2 = 0;
  CREATE TEMPLATE hinted WEIGHT 1 AS SELECT score FROM node JOIN hint USING (id) WHERE node.type = hint.type;
  CREATE MODEL m AS (one, two, three, five, hinted);)";

void add_chains(Database& database, std::mt19937& random) {
  for (int id = 100, type = 0; id < 1000; ++id) {
    if (random() % 5 == 0) type = static_cast<int>(random() % label_count);
    database.execute("INSERT INTO node VALUES (?, ?, iif(?, NULL, ?))", id, id / 18, random() % 10 == 0, type);
    if (id % 18 != 0 && id > 100) database.execute("INSERT INTO edge VALUES (?1, ?1 - 1), (?1 - 1, ?1)", id);
  }
}

Database learned_database(unsigned seed, const std::string& options = "seed = 0") {
  std::mt19937 random(seed);
  Database database(":memory:");
  database.execute(tables);
  add_chains(database, random);
  database.execute(definitions);
  database.execute(fmt::format("LEARN m WITH ({})", options));
  return database;
}

template <class T>
T one(Database& database, const std::string& sql) {
  return std::get<0>(database.query<T>(sql).at(0));
}

int label_in(int world, int node) { return world / static_cast<int>(std::pow(label_count, node)) % label_count; }

/// The probability of each labelling of map 0, from runs in which every cell is known.
std::vector<double> enumerate(Database& database) {
  std::vector<double> worlds(static_cast<size_t>(std::pow(label_count, asked_nodes)));
  database.execute("BEGIN; DELETE FROM node WHERE map_id > 0; DELETE FROM edge WHERE a >= 100; COMMIT");
  for (size_t world = 0; world < worlds.size(); ++world) {
    database.execute("UPDATE node SET type = CAST(? / pow(3, id) AS INTEGER) % 3", static_cast<int>(world));
    database.execute("INFER m");
    worlds[world] = std::exp(one<double>(database, "SELECT log_z FROM rs_run"));
  }
  database.execute("UPDATE node SET type = NULL");
  return worlds;
}

/// Gives random hints and one known label, and returns each world's weight under them.
std::vector<double> observe(Database& database, std::vector<double> worlds, unsigned seed) {
  std::mt19937 random(seed);
  const int known = static_cast<int>(random() % asked_nodes);
  database.execute("DELETE FROM hint");
  database.execute("UPDATE node SET type = iif(id = ?, 1, NULL)", known);
  for (int node = 0; node < asked_nodes; ++node) {
    for (int label = 0; label < label_count; ++label) {
      const double score = std::normal_distribution<double>(0, 1.5)(random);
      database.execute("INSERT INTO hint VALUES (?, ?, ?)", node, label, score);
      for (size_t world = 0; world < worlds.size(); ++world) {
        if (label_in(static_cast<int>(world), node) == label)
          worlds[world] *= node == known && label != 1 ? 0 : std::exp(score);
      }
    }
  }
  return worlds;
}

}  // namespace

TEST_CASE("a mixture of decompositions is a distribution, and inference agrees with its enumeration") {
  Database database = learned_database(1);
  const std::vector<double> prior = enumerate(database);
  CHECK(std::accumulate(prior.begin(), prior.end(), 0.0) == doctest::Approx(1).epsilon(1e-9));
  // It has learned that labels come in runs.
  CHECK(prior[0] > 20.0 / static_cast<double>(prior.size()));

  for (unsigned seed = 0; seed < 3; ++seed) {
    const std::vector<double> worlds = observe(database, prior, seed);
    const double z = std::accumulate(worlds.begin(), worlds.end(), 0.0);
    database.execute("INFER m SAMPLES 4000");
    CHECK(one<std::string>(database, "SELECT status FROM rs_run") == "exact");
    CHECK(one<double>(database, "SELECT log_z FROM rs_run") == doctest::Approx(std::log(z)).epsilon(1e-9));
    const auto beliefs = database.query<int, int, double>("SELECT id, label, p FROM belief_node_type");
    CHECK(beliefs.size() == (asked_nodes - 1) * label_count);
    for (const auto& [node, label, p] : beliefs) {
      double expected = 0;
      for (int world = 0; world < std::ssize(worlds); ++world)
        expected += label_in(world, node) == label ? worlds[world] / z : 0;
      CHECK(std::abs(p - expected) < 1e-9);
    }
    const auto drawn = database.query<int, double, double>(R"(
      SELECT world, count(*) / 4000.0, max(log_score) FROM rs_world JOIN (
        SELECT rank, CAST(sum(label * pow(3, id)) + (SELECT sum(type * pow(3, id)) FROM node) AS INTEGER) AS world
        FROM world_node_type GROUP BY rank) USING (rank)
      GROUP BY world)");
    for (const auto& [world, share, score] : drawn) {
      CHECK(std::abs(share - worlds[world] / z) < 0.03);
      CHECK(score == doctest::Approx(std::log(worlds[world])).epsilon(1e-9));
    }

    // 'bp' takes the way of a clique that is too large for a table.
    const double best = std::log(*std::max_element(worlds.begin(), worlds.end()));
    for (const std::string method : {"auto", "bp"}) {
      database.execute(fmt::format("INFER m MAP WITH (method = '{}')", method));
      const int world =
          one<int>(database, "SELECT CAST(sum(type * pow(3, id)) AS INTEGER) FROM inferred_node WHERE map_id = 0");
      const auto score = one<double>(database, "SELECT log_score FROM rs_run");
      CHECK(score == doctest::Approx(std::log(worlds[world])).epsilon(1e-9));
      CHECK(score > best - (method == "auto" ? 1e-9 : 0.5));
      if (method == "auto") CHECK(one<std::string>(database, "SELECT status FROM rs_run") == "exact");
    }
  }
}

TEST_CASE("sum-product networks do not depend on the threads, and survive EXPORT MODEL") {
  const std::string weights = "SELECT template, labels, feature, value FROM rs_weight";
  const auto weights_of = [&](Database& database) {
    return database.query<std::string, std::string, std::string, double>(weights);
  };
  const auto log_z_of = [](Database& database) {
    database.execute("UPDATE node SET type = id / 4 WHERE map_id = 0; INFER m WHERE map_id = 0");
    return one<double>(database, "SELECT log_z FROM rs_run");
  };
  Database database = learned_database(2, "threads = 2");
  Database alone = learned_database(2, "threads = 1");
  CHECK(weights_of(database) == weights_of(alone));

  const Workspace workspace;
  database.execute(fmt::format("EXPORT MODEL m TO '{}'", workspace.path("m.sql")));
  Database fresh(":memory:");
  fresh.execute(tables);
  fresh.execute(workspace.read("m.sql"));
  CHECK(weights_of(fresh) == weights_of(database));
  // The other maps of the first database make no difference to how this one is cut.
  CHECK(log_z_of(fresh) == log_z_of(database));
}

}  // namespace rsmap::test
