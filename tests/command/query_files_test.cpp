#include <doctest/doctest.h>

#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

const std::string places = RSMAP_SOURCE_DIR "/queries/examples/places.sql";

}  // namespace

TEST_CASE("a file is included from beside the one that names it, as often as it likes") {
  Workspace here;
  here.write("a/main.sql", "\xEF\xBB\xBF.read parts/one.sql\r\n-- again\r\n.read 'parts/one.sql'\r\n");
  here.write("a/parts/one.sql", ".read ../two.sql");
  here.write("a/two.sql", ".print two");
  CHECK(here.rsmap({"sql", ":memory:", "a/main.sql"}).out == "two\ntwo\n");
  here.write("a/two.sql", ".print two\n\nSELECT oops");
  const std::string error = here.rsmap({"sql", ":memory:", "a/main.sql"}).err;
  CHECK(error.starts_with("error: a/parts/../two.sql:3:8: no such column"));
  CHECK(error.ends_with("read from a/parts/one.sql:1\nread from a/main.sql:1\n"));
}

TEST_CASE("a cycle of includes is refused, however its files are spelled") {
  Workspace here;
  here.write("a.sql", ".read b.sql");
  here.write("b.sql", ".print once\n.read link.sql");
  std::filesystem::create_symlink("a.sql", here.path("link.sql"));
  const Outcome outcome = here.rsmap({"sql", ":memory:", "a.sql"});
  CHECK(outcome.status == 1);
  CHECK(outcome.out == "once\n");
  CHECK(contains(outcome.err, "b.sql:2: a file reads itself: a.sql -> b.sql -> link.sql"));
}

TEST_CASE("a parameter is a value of the type that it looks like") {
  const auto quoted = [](const std::string& value) {
    return Workspace()
        .rsmap({"sql", ":memory:", "-p", "x=" + value, "-c", ".mode list\n.headers off\nSELECT quote(:x)"})
        .out;
  };
  for (const std::string same : {"7", "-7", "0.5", "NULL", "'7'", "'it''s'"}) CHECK(quoted(same) == same + "\n");
  for (const std::string text : {"", "007", "1 + 1", "inf", "a=b", "12345678901234567890", "2024-01-02"})
    CHECK(quoted(text) == "'" + text + "'\n");
  CHECK(quoted("'); DROP TABLE t; --") == "'''); DROP TABLE t; --'\n");
}

TEST_CASE("parameters work in extended statements, and a file can give defaults") {
  Workspace here;
  here.write("infer.sql",
             ".parameter default floor 1\n.parameter default method bp\n"
             "INFER places WHERE floor = :floor WITH (method = $method)");
  REQUIRE(here.rsmap({"sql", "a.db", places}).status == 0);
  const auto run = [&](const std::string& assignment) {
    return here.rsmap({"sql", "a.db", "infer.sql", "--format", "json", "--param", assignment});
  };
  CHECK(contains(run("floor=2").out, "\"variables\":4"));
  CHECK(contains(run("floor=2 OR 1").out, "\"variables\":0,\"cliques\":0"));
  CHECK(contains(run("method=fast").err, "infer.sql:3:"));
  CHECK(contains(run("flor=2").err, "no statement has used the parameter :flor"));
  CHECK(run("floor").status == 2);
  const Outcome unset = here.rsmap({"sql", "a.db", "-c", "DELETE FROM node WHERE floor IS NOT :floor"});
  CHECK(unset.status == 1);
  CHECK(contains(unset.err, "--param floor=VALUE"));
}

TEST_CASE("a check follows the definitions, and changes and writes nothing") {
  Workspace here;
  here.rsmap({"sql", "a.db", "-c", "CREATE TABLE kept (x); INSERT INTO kept VALUES (1)"});
  here.rsmap({"sql", "other.db", "-c", "CREATE TABLE far (x)"});
  here.write("all.sql", "DROP TABLE kept;\n.read " + places + R"(
    EXPORT MODEL places TO 'exported.sql';
    EVALUATE places FOLDS BY floor;
    SELECT type_true FROM evaluated_node_type JOIN rs_score;
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n;
    SELECT * FROM why('node.type', 7);
    VACUUM INTO 'vacuumed.db';
    ATTACH DATABASE 'other' || '.db' AS other; ATTACH 'new.db' AS new;
    BEGIN; INSERT INTO other.far VALUES (1); CREATE TABLE new.t (x); COMMIT;
    .once result.csv
    .weights
    .open opened.db
    CREATE TABLE t (x);)");
  const std::string before = here.read("a.db") + here.read("other.db");
  const Outcome outcome = here.rsmap({"sql", "a.db", "--check", "all.sql"});
  INFO(outcome.err);
  CHECK(outcome.status == 0);
  CHECK(outcome.out.empty());
  CHECK((here.read("a.db") + here.read("other.db") == before));
  CHECK(here.rsmap({"sql", "absent.db", "--check", places}).status == 0);
  for (const char* name : {"exported.sql", "vacuumed.db", "new.db", "result.csv", "opened.db", "absent.db"})
    CHECK_FALSE(std::filesystem::exists(here.path(name)));
}

TEST_CASE("a check finds what a run would") {
  const auto check = [](const std::string& statement, const std::string& complaint) {
    const Outcome outcome = Workspace().rsmap({"sql", ":memory:", "--check", places, "-c", statement});
    CHECK(outcome.status == 1);
    CHECK(contains(outcome.err, complaint));
  };
  check("SELECT tpye_p FROM inferred_node", "did you mean 'type_p'");
  check("INFER places WHERE flor = 1", "did you mean 'floor'");
  check("LEARN places WITH (iteratons = 1)", "did you mean 'iterations'");
  check("CREATE TEMPLATE t AS SELECT type = 'rom' FROM node", "did you mean 'room'");
  check("SELECT :absent", "has no value");
  check(".wieghts", "did you mean '.weights'");
}

}  // namespace rsmap::test
