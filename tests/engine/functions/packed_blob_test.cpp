#include <doctest/doctest.h>

#include <rsmap/rsmap.hpp>

#include "functions/graph.hpp"
#include "functions/packing.hpp"

namespace rsmap {
namespace {

constexpr std::string_view long_chain = R"(
    CREATE TABLE node (id INTEGER PRIMARY KEY);
    WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000) INSERT INTO node SELECT i FROM n;
    CREATE VIEW chain AS SELECT graph(id, id + 1) FROM node)";

}  // namespace

TEST_CASE("every cut and every changed byte of a graph is refused") {
  Database database(":memory:");
  const Blob whole = std::get<Blob>(database.execute("SELECT graph('a', 2, 0.5)").rows[0][0]);
  Statement query = database.prepare("SELECT * FROM shortest_paths(?, 2)");
  for (size_t i = 0; i < whole.size(); ++i) {
    Blob changed = whole;
    changed[i] ^= 1U;
    CHECK_THROWS_AS(query.with(changed).finish(), Error);
    CHECK_THROWS_AS(query.with(Blob(whole.begin(), whole.begin() + i)).finish(), Error);
  }
  CHECK(query.with(whole).step());
}

TEST_CASE("a right checksum does not excuse an edge to no node") {
  Packer packer("graph");
  packer.put_nodes({std::int64_t{1}});
  packer.put_array(std::vector<Edge>{{0, 1}});
  packer.put_array(std::vector<double>());
  const std::string bytes = std::move(packer).finish();
  Database database(":memory:");
  Statement query = database.prepare("SELECT * FROM connected_components(?)");
  CHECK_THROWS_WITH(query.with(Blob(bytes.begin(), bytes.end())).finish(),
                    "connected_components(): this BLOB from graph() is damaged");
}

TEST_CASE("a large graph outlives the statements prepared while it is in use") {
  Database database(":memory:");
  database.execute(long_chain);
  Statement query = database.prepare(
      "SELECT hops FROM node LEFT JOIN shortest_paths((SELECT * FROM chain), id) ON node = 1 WHERE id <= 5");
  for (int hops = 0; hops < 5; ++hops) {
    REQUIRE(query.step());
    CHECK(query.integer(0) == hops);
    database.execute("SELECT * FROM connected_components((SELECT graph(-id, id + 1) FROM node))");
  }
}

TEST_CASE("a join computes the table once, and looks up one node for each outer row") {
  struct Counted : NodeTable {
    explicit Counted(int& visits) : visits(visits) {
      for (std::int64_t id = 1; id <= 2000; ++id) ids.emplace_back(id);
    }
    [[nodiscard]] const Nodes& nodes() const override { return ids; }
    void append_rows(NodeIndex /*node*/, std::vector<Cell>& cells) const override {
      cells.emplace_back(std::int64_t{++visits});
    }
    Nodes ids;
    int& visits;
  };
  int computations = 0;
  int visits = 0;
  const auto compute = [&](Arguments) {
    ++computations;
    return std::make_unique<Counted>(visits);
  };
  const Connection connection(":memory:");
  register_table_function(connection, {"counted", {"node", "visit"}, {"seed"}, 0, compute},
                          std::make_shared<BlobShelf>());
  for (std::string_view rest = long_chain; !rest.empty();) connection.prepare_first(rest).run();
  for (const std::string sql : {"SELECT visit FROM node JOIN counted(1) c ON c.node = id",
                                "SELECT visit FROM counted(1) c CROSS JOIN node ON c.node = id",
                                "SELECT visit FROM node LEFT JOIN counted(1) c ON c.node = id",
                                "SELECT (SELECT visit FROM counted(1) c WHERE c.node = id) FROM node"}) {
    CAPTURE(sql);
    computations = visits = 0;
    CHECK(connection.texts(sql).size() == 2000);
    CHECK(computations == 1);
    CHECK(visits == 2000);
  }
}

}  // namespace rsmap
