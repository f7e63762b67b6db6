#include <doctest/doctest.h>

#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

Outcome run_file(std::string_view text) {
  Workspace here;
  here.write("doors.test", text);
  return here.rsmap({"test", "doors.test"});
}

void check_fails(std::string_view text, const std::string& report) {
  const Outcome outcome = run_file(text);
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.out, report));
  CHECK(contains(outcome.out, " passed, 1 failed\n"));
}

}  // namespace

TEST_CASE("every kind of record passes, with a byte-order mark and CRLF") {
  const Outcome outcome = run_file(
      "\xEF\xBB\xBF# comment\r\n\r\nstatement ok\r\nCREATE TABLE t (a);\r\n# comment\r\nINSERT INTO t VALUES "
      "(1)\r\n\r\n"
      "statement error\r\nSELECT b FROM t\r\n----\r\nNO SUCH\r\ncolumn: b\r\n\r\n"
      "query IRTTR\r\nSELECT a, 0.50001, '#1 door', '', NULL FROM t\r\n----\r\n1\t0.5\t#1 door\t(empty)\tNULL\r\n\r\n"
      "query I\r\nSELECT a FROM t WHERE 0\r\n----\r\n");
  CHECK(outcome.out == "ok   doors.test\n4 passed, 0 failed\n");
  CHECK(outcome.status == 0);
}

TEST_CASE("the tolerance is absolute or relative, whichever is more, and for reals only") {
  CHECK(run_file("tolerance 0.1\n\nquery RRR\nSELECT 0.09, 109, 9e999\n----\n0\t100\tInf\n").status == 0);
  check_fails("query R\nSELECT 0.0002\n----\n0\n\ntolerance 0.1\n", "actual:   0.0002");
  check_fails("tolerance 0.1\n\nquery R\nSELECT 111.0\n----\n100\n", "actual:   111.0");
  check_fails("tolerance 0.1\n\nquery I\nSELECT 101\n----\n100\n", "actual:   101");
  check_fails("query R\nSELECT 1.0\n----\nInf\n", "actual:   1.0");
}

TEST_CASE("a wrong result shows the rows that differ") {
  check_fails(
      "\nquery I\nVALUES (1), (5)\n----\n1\n2\n",
      "doors.test:2: wrong result (rows expected: 2, returned: 2)\n  row 2\n    expected: 2\n    actual:   5\n");
  check_fails("query I\nVALUES (1), (2)\n----\n1\n", "expected: (no row)");
  check_fails("query I\nVALUES (1)\n----\n1\n2\n", "actual:   (no row)");
  check_fails("query I\nSELECT 1, 2\n----\n1\n", "expected 1 columns, got 2");
  check_fails("query I\nSELECT '1'\n----\n1\n", "actual:   '1'");
  check_fails("query I\nSELECT 1.5\n----\n1\n", "actual:   1.5");
  check_fails("query R\nSELECT NULL\n----\n0\n", "actual:   NULL");
}

TEST_CASE("an expected error must be in the message, not in its echo of the SQL or the file's name") {
  check_fails("statement error\nSELECT oops, 'hallway'\n----\nhallway\n", "wrong error");
  check_fails("statement error\nSELECT oops\n----\ndoors\n", "wrong error");
  check_fails("statement error\nSELECT 1\n----\nanything\n", "the statement succeeded");
}

TEST_CASE("a failed statement is located in the file, and ends it") {
  check_fails("statement ok\nSELECT 1;\n# comment\nSELECT oops\n\nstatement ok\nSELECT oops\n", "doors.test:4:8:");
}

TEST_CASE("a malformed record is an error with its line") {
  check_fails("\nqeury I\nSELECT 1\n", "doors.test:2: unknown record 'qeury'; did you mean 'query'?");
  check_fails("statement fine\nSELECT 1\n", "doors.test:1: expected 'statement ok'");
  check_fails("statement ok\n\nSELECT 1\n", "doors.test:1: this record has no SQL");
  check_fails("statement ok\nSELECT 1\n----\n2\n", "doors.test:3: 'statement ok' takes no '----'");
  check_fails("query X\nSELECT 1\n", "doors.test:1: 'query' takes one letter");
  check_fails("query II\nSELECT 1, 2\n----\n1 2\n", "doors.test:4: expected 2 tab-separated values, found 1");
  check_fails("tolerance small\n", "doors.test:1: 'tolerance' takes a number");
  check_fails("# nothing\n", "has no records");
}

TEST_CASE("load works on a copy, found beside the file") {
  Workspace here;
  here.write("suite/load.test",
             "load stored.db\n\nstatement ok\nDELETE FROM t\n\nload stored.db\n\nquery I\nSELECT a FROM t\n----\n7\n");
  here.rsmap({"sql", "suite/stored.db", "-c", "CREATE TABLE t AS SELECT 7 AS a"});
  const std::string before = here.read("suite/stored.db");
  CHECK(contains(here.rsmap({"test", "suite"}).out, "4 passed, 0 failed"));
  CHECK((here.read("suite/stored.db") == before));
  check_fails("load absent.db\n", "cannot load 'absent.db'");
}

TEST_CASE("folders are searched, each file starts afresh, and finding nothing is a failure") {
  Workspace here;
  here.write("suite/a.test", "statement ok\nCREATE TABLE t (a)\n");
  here.write("suite/deep/b.test", "statement ok\nCREATE TABLE t (a)\n");
  here.write("empty/notes.txt", "");
  CHECK(here.rsmap({"test", "suite"}).out == "ok   suite/a.test\nok   suite/deep/b.test\n2 passed, 0 failed\n");
  CHECK(here.rsmap({"test", "empty"}).status == 1);
  CHECK(here.rsmap({"test", "absent.test"}).status == 1);
}

}  // namespace rsmap::test
