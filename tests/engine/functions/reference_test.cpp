// The functions against the same definitions in plain SQL, on seeded random data with many ties.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>
#include <rsmap/rsmap.hpp>

namespace rsmap {
namespace {

constexpr int seed_count = 12;

/// Has the table `data`, whose columns u, v and w hold random integers below `limit`.
Database random_rows(int seed, int count, int limit) {
  std::mt19937 random(seed);
  Database database(":memory:");
  database.execute("CREATE TABLE data (id INTEGER PRIMARY KEY, u, v, w)");
  Statement insert = database.prepare("INSERT INTO data (u, v, w) VALUES (?, ?, ?)");
  for (int row = 0; row < count; ++row) {
    for (int column = 1; column <= 3; ++column) insert.bind(column, static_cast<std::int64_t>(random() % limit));
    insert.finish();
    insert.reset();
  }
  return database;
}

void check_same_rows(Database& database, const std::string& actual, const std::string& reference) {
  CAPTURE(actual);
  const Result expected = database.execute(reference);
  REQUIRE(!expected.rows.empty());
  CHECK((database.execute(actual).rows == expected.rows));
}

}  // namespace

TEST_CASE("connected components equal the transitive closure's") {
  for (int seed = 0; seed < seed_count; ++seed) {
    CAPTURE(seed);
    Database database = random_rows(seed, 10 + 4 * seed, 60);
    database.execute(R"(
        CREATE VIEW edge AS
        SELECT iif(u % 3, u, 'n' || u) AS a, iif(v % 3, v, 'n' || v) AS b FROM data UNION ALL SELECT w + 0.5, w FROM data)");
    check_same_rows(database, "SELECT * FROM connected_components((SELECT graph(a, b) FROM edge))", R"(
        WITH link AS (SELECT a, b FROM edge UNION SELECT b, a FROM edge),
             reach AS (SELECT a, a AS b FROM link UNION SELECT r.a, l.b FROM reach r JOIN link l ON l.a = r.b)
        SELECT a, min(b) FROM reach GROUP BY a ORDER BY a)");
  }
}

TEST_CASE("shortest paths equal the best of all walks") {
  for (int seed = 0; seed < seed_count; ++seed) {
    CAPTURE(seed);
    const int directed = seed % 2;
    Database database = random_rows(seed, 25, 10);
    check_same_rows(database,
                    fmt::format(R"(SELECT * FROM shortest_paths((SELECT graph(u, v, w % 3) FROM data),
                                                                (SELECT min(u) FROM data), {}))",
                                directed),
                    fmt::format(R"(
        WITH link AS (SELECT u, v, w FROM data UNION SELECT v, u, w FROM data WHERE NOT {}),
             walk(node, distance, previous, hops) AS (
               SELECT (SELECT min(u) FROM data), 0.0, NULL, 0
               UNION SELECT v, distance + w % 3, u, hops + 1 FROM walk JOIN link ON u = node WHERE hops < 10)
        SELECT node, distance, previous, hops
        FROM (SELECT *, row_number() OVER (PARTITION BY node ORDER BY distance, hops, previous) AS place FROM walk)
        WHERE place = 1 ORDER BY node)",
                                directed));
  }
}

TEST_CASE("neighbour searches equal a comparison of all pairs") {
  for (int seed = 0; seed < seed_count; ++seed) {
    CAPTURE(seed);
    Database database = random_rows(seed, 70, 6);
    const int dimensions = 1 + seed % 3;
    const bool among_themselves = seed % 2 == 0;
    if (dimensions < 3) database.execute("UPDATE data SET w = 0");
    if (dimensions < 2) database.execute("UPDATE data SET v = 0");
    database.execute(fmt::format(R"(
        CREATE TABLE centre AS SELECT id, u + {} AS u, v, w FROM data;
        CREATE TABLE pair AS
        SELECT *, row_number() OVER (PARTITION BY a ORDER BY distance, b) AS rank
        FROM (SELECT c.id AS a, d.id AS b, sqrt(pow(c.u - d.u, 2) + pow(c.v - d.v, 2) + pow(c.w - d.w, 2)) AS distance
              FROM centre c, data d WHERE a <> b OR NOT {}))",
                                 among_themselves ? 0 : 0.5, among_themselves));
    const std::string select = "SELECT points(id" + std::string(", u, v, w", 3 * dimensions) + ")";
    const std::string queries = among_themselves ? "" : ", (" + select + " FROM centre)";
    check_same_rows(database, fmt::format("SELECT * FROM neighbours_within(({} FROM data), 2{})", select, queries),
                    "SELECT * FROM pair WHERE distance <= 2 ORDER BY a, rank");
    check_same_rows(database, fmt::format("SELECT * FROM nearest_neighbours(({} FROM data), 5{})", select, queries),
                    "SELECT * FROM pair WHERE rank <= 5 ORDER BY a, rank");
  }
}

TEST_CASE("a sliding variance equals the two-pass formula") {
  for (int seed = 0; seed < seed_count; ++seed) {
    CAPTURE(seed);
    Database database = random_rows(seed, 50, 1000);
    const Result errors = database.execute(fmt::format(R"(
        SELECT max(abs(spread - (SELECT avg(pow(d.u - mean, 2)) FROM data d WHERE d.id BETWEEN s.id - {0} AND s.id + 2)))
        FROM (SELECT id, variance(u) OVER frame AS spread, avg(u) OVER frame AS mean FROM data
              WINDOW frame AS (ORDER BY id ROWS BETWEEN {0} PRECEDING AND 2 FOLLOWING)) s)",
                                                       seed));
    CHECK(std::get<double>(errors.rows[0][0]) < 1e-8);
  }
}

}  // namespace rsmap
