#include <doctest/doctest.h>

#include <filesystem>
#include <rsmap/rsmap.hpp>

#include "support/networks.hpp"
#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

const std::filesystem::path examples = RSMAP_SOURCE_DIR "/queries/examples";

}  // namespace

TEST_CASE("every example runs without a warning") {
  for (const auto& file : std::filesystem::directory_iterator(examples)) {
    INFO(file.path().filename().string());
    const Outcome outcome = Workspace().rsmap({"sql", ":memory:", file.path()});
    CHECK(outcome.status == 0);
    CHECK_FALSE(contains(outcome.err, "warning"));
    CHECK_FALSE(contains(outcome.out, "not converged"));
  }
}

TEST_CASE("five backends together agree with the example's own enumeration") {
  Workspace workspace;
  const std::string printed = workspace.rsmap({"sql", ":memory:", examples / "mixed.sql", "--format", "csv"}).out;
  const std::string path = workspace.write("answer.csv", printed.substr(printed.find("place,hallway")));
  Database database(":memory:");
  database.execute("IMPORT '" + path + "' INTO answer");
  CHECK(number(database, "SELECT count(*) FROM answer") == 3);
  CHECK(number(database, "SELECT max(abs(hallway - reference)) FROM answer") < 0.01);
}

TEST_CASE("an exported model gives the same beliefs in another database") {
  Workspace workspace;
  REQUIRE(workspace.rsmap({"sql", "first.db", examples / "places.sql", "-c", "EXPORT MODEL places TO 'it''s.sql'"})
              .status == 0);
  Database second(workspace.path("second.db"));
  second.prepare("ATTACH ? AS first").with(workspace.path("first.db")).finish();
  second.execute(R"(
    CREATE TABLE main.node (id INTEGER PRIMARY KEY, floor INTEGER, type TEXT, clearance_m REAL);
    INSERT INTO main.node SELECT * FROM first.node;
    CREATE TABLE main.edge AS SELECT * FROM first.edge;
    CREATE TABLE main.expected AS SELECT * FROM first.belief_node_type;
    DETACH first;)");
  for (int repeat = 0; repeat < 2; ++repeat)
    second.execute(workspace.read("it's.sql") + "INFER places WHERE floor = 2");
  CHECK(number(
            second,
            "SELECT count(*) FROM expected e JOIN belief_node_type b USING (id, label) WHERE abs(e.p - b.p) < 1e-12") ==
        8);
}

}  // namespace rsmap::test
