#include <doctest/doctest.h>
#include <sys/wait.h>

#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

std::string printed(const std::string& format, const std::string& sql) {
  return Workspace().rsmap({"sql", ":memory:", "--format", format, "-c", sql}).out;
}

}  // namespace

TEST_CASE("files run in order, then the text, and standard input only without either") {
  Workspace here;
  here.write("first.sql",
             "\xEF\xBB\xBF"
             "CREATE TABLE t (x);\r\nINSERT INTO t VALUES (1);\r\n");
  here.write("second é.sql", "-- lines end in CR\rUPDATE t SET x = x * 10\r");
  const Outcome outcome =
      here.rsmap({"sql", "a.db", "-c", "SELECT x FROM t", "first.sql", "second é.sql", "--format", "CSV"}, "SELECT 5");
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "x\n10\n");
  CHECK(outcome.err.empty());
  CHECK(here.rsmap({"sql", "a.db", "--format", "csv"}, "SELECT x + 1 AS y FROM t").out == "y\n11\n");
}

TEST_CASE("the first error ends the run, and says where it is") {
  Workspace here;
  here.write("query.sql", "SELECT 1 AS a;\nSELECT nothing_here;\nSELECT 2 AS b;");
  const Outcome outcome = here.rsmap({"sql", ":memory:", "query.sql", "--format", "json"});
  CHECK(outcome.status == 1);
  CHECK(outcome.out == "[{\"a\":1}]\n");
  CHECK(contains(outcome.err, "query.sql:2:8: no such column"));
}

TEST_CASE("a query file that cannot be read leaves no database behind") {
  Workspace here;
  here.write("good.sql", "CREATE TABLE t (x)");
  const Outcome outcome = here.rsmap({"sql", "new.db", "good.sql", "missing.sql"});
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.err, "cannot read 'missing.sql'"));
  CHECK(contains(here.rsmap({"sql", "new.db", "."}).err, "cannot read '.'"));
  CHECK(contains(here.rsmap({"sql", "new.db", "SELECT 1"}).err, "put -c before"));
  CHECK(!std::filesystem::exists(here.path("new.db")));
}

TEST_CASE("a table lines up wide, combining and control characters") {
  CHECK(printed("table",
                "SELECT '日本' AS name, 0.1 + 0.2 AS x UNION ALL SELECT 'e' || char(769, 10), NULL "
                "UNION ALL SELECT char(27), 12") ==
        "┌──────┬──────┐\n"
        "│ name │    x │\n"
        "├──────┼──────┤\n"
        "│ 日本 │  0.3 │\n"
        "│ e\u0301\\n  │ NULL │\n"
        "│ \\x1B │   12 │\n"
        "└──────┴──────┘\n");
  CHECK(contains(printed("table", "SELECT zeroblob(100) AS b"), "<BLOB of 100 bytes>"));
}

TEST_CASE("CSV quotes what it must, and keeps every digit") {
  CHECK(printed("csv", "SELECT 'a,\"b\"' AS \"x,y\", '' e, NULL n, 0.1 + 0.2 r, 2.0 w, -9e999 i, x'00ff' b") ==
        "\"x,y\",e,n,r,w,i,b\n\"a,\"\"b\"\"\",\"\",,0.30000000000000004,2.0,-Inf,00FF\n");
  CHECK(printed("csv", "SELECT 1 AS a WHERE 0") == "a\n");
}

TEST_CASE("JSON is one valid line for each result") {
  CHECK(printed("json", "CREATE TABLE t (a); SELECT * FROM t; VALUES (1), (NULL)") ==
        "[]\n[{\"column1\":1},{\"column1\":null}]\n");
  CHECK(printed("json", "SELECT char(34, 92, 10, 0, 233) s, CAST(x'61ff62' AS TEXT) s, 9e999 i, 1e22 r, x'0a' b") ==
        "[{\"s\":\"\\\"\\\\\\n\\u0000é\",\"s:1\":\"a\uFFFDb\",\"i\":9e999,\"r\":1e+22,\"b\":\"0A\"}]\n");
}

TEST_CASE("output that cannot be written is a failure") {
  const int status = std::system("'" RSMAP_COMMAND "' sql :memory: -c 'SELECT 1' >/dev/full 2>/dev/null");
  CHECK(WEXITSTATUS(status) == 1);
}

}  // namespace rsmap::test
