#include <doctest/doctest.h>

#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

Outcome piped(std::string_view input) { return Workspace().rsmap({"sql", ":memory:"}, input); }

const std::string model = R"(
CREATE TABLE node (id INTEGER PRIMARY KEY, type TEXT, x REAL);
INSERT INTO node VALUES (1, NULL, 2), (2, 'hall', 1), (3, NULL, 0);
CREATE INDEX by_x ON node (x);
CREATE DOMAIN d AS ('room', 'hall');
CREATE VARIABLE node.type IN d;
CREATE TEMPLATE shape AS SELECT type, x FROM node;
CREATE TEMPLATE alike WEIGHT 1 AS SELECT a.type = b.type FROM node a JOIN node b ON b.id = a.id + 1;
CREATE MODEL m AS (shape,
  alike);
INSERT INTO rs_weight VALUES ('m', 'shape', '["room"]', 'x', 2), ('m', 'shape', '["hall"]', 'bias', -3);
.once /dev/null
INFER m;
)";

}  // namespace

TEST_CASE("a dot begins a command only between statements") {
  CHECK(piped(".mode list\n.headers off\nSELECT t\n.x, '\n.quit\n' FROM (SELECT 1 x) t; /*\n.quit\n*/\n"
              "  .print 'a  b' \"it's\" -- a comment\n.q\nSELECT oops;")
            .out == "1|\n.quit\n\na  b it's\n");
}

TEST_CASE("a wrong command is an error with its place and its cure") {
  const auto check = [](const std::string& line, const std::string& advice) {
    const Outcome outcome = piped("SELECT 1;\n" + line + "\n.print unreached");
    CHECK(outcome.status == 1);
    CHECK(contains(outcome.err, "<stdin>:2: "));
    CHECK(contains(outcome.err, advice));
    CHECK_FALSE(contains(outcome.out, "unreached"));
  };
  check(".shema", "did you mean '.schema'?");
  check(".t", ".tables or .templates or .timer");
  check(".read", "usage: .read FILE");
  check(".timer on off", "usage: .timer on|off");
  check(".timer maybe", "expected on or off");
  check(".mode html", "table, csv");
  check(".maxrows -1", "whole number");
  check(".print 'open", "not closed");
  check(".output no/such/folder", "cannot write");
}

TEST_CASE("every format") {
  const auto printed = [](const std::string& mode) {
    return piped(".mode " + mode + "\nSELECT 'a|b' AS my_text, 1.5 AS x UNION ALL SELECT '<c>' || char(9), NULL").out;
  };
  CHECK(printed("tabs") == "my_text\tx\na|b\t1.5\n\"<c>\t\"\t\n");
  CHECK(printed("list\n.nullvalue -") == "my_text|x\na|b|1.5\n<c>\t|-\n");
  CHECK(printed("line") == "my_text = a|b\n      x = 1.5\n\nmy_text = <c>\t\n      x = NULL\n");
  CHECK(printed("markdown") == "| my_text |    x |\n|---------|-----:|\n| a\\|b    |  1.5 |\n| \\<c>\\\\t | NULL |\n");
  CHECK(printed("box") == printed("table"));
}

TEST_CASE("a narrow table rounds reals, then cuts text, then drops columns, and never cuts a number") {
  const auto row = [](int width) {
    return piped(".maxwidth " + std::to_string(width) +
                 "\nSELECT 1 / 3.0 AS p, 'a rather long piece of text' AS t, 1234567890123456 AS n, 2 AS z FROM "
                 "json_each('[1, 2]')")
        .out;
  };
  CHECK(contains(row(70), "│ 0.3333 │ a rather long piece of text │ 1234567890123456 │ 2 │\n"));
  CHECK(contains(row(50), "│ 0.3333 │ a rather long… │ 1234567890123456 │ 2 │\n"));
  CHECK(contains(row(20), "│ 0.3333 │ … │ 2 │\n"));
  CHECK(contains(row(20), "2 of 4 columns"));
  CHECK(
      contains(piped(".maxwidth 20\nSELECT 1 a, 2 b, 3 c, 4 d, 5 e").out, "│ d      │     4 │\n│ e      │     5 │\n"));
  CHECK(contains(piped(".maxrows 3\nVALUES (1), (2), (3), (4), (5), (6)").out, "2 │\n│       ⋮ │\n│       6 │\n└"));
}

TEST_CASE("listings") {
  CHECK(piped(model + ".tables").out == "belief_node_type  inferred_node     node              world_node_type\n");
  CHECK(piped(model + ".tables rs_w%\n.indexes node").out == "rs_weight  rs_world\nby_x\n");
  CHECK(piped(model + ".mode csv\n.models\n.variables\n.weights shape 1").out ==
        "model,templates,weights,latest_run,variables,cliques\nm,\"(shape, alike)\",2,exact,2,5\n"
        "variable,labels,known,unknown\nnode.type,\"'room', 'hall'\",1,2\n"
        "model,template,labels,feature,value\nm,shape,\"[\"\"hall\"\"]\",bias,-3.0\n");
  CHECK(piped(model + ".templates sh%").out == "CREATE TEMPLATE shape AS SELECT type, x FROM node;\n");
  CHECK(contains(piped(model + ".templates m").out, "alike WEIGHT 1"));
  CHECK(contains(piped(".models").err, "no models yet"));
  CHECK(contains(piped(".help").out, ".why"));
}

TEST_CASE("what .schema prints builds the same schema") {
  const std::string schema = piped(model + "DROP TABLE inferred_node; DROP TABLE belief_node_type;\n.schema").out;
  CHECK(contains(schema, "CREATE DOMAIN d AS ('room', 'hall');\nCREATE VARIABLE node.type IN d;\n"));
  CHECK(piped(schema + ".schema").out == schema);
}

TEST_CASE("drawings") {
  CHECK(piped(model + ".why node 1").out ==
        "node 1: room against hall, log-odds +6.000\n"
        "┌──────────┬────────────────────┬────────┬────────────┐\n"
        "│ template │ evidence           │   push │            │\n"
        "├──────────┼────────────────────┼────────┼────────────┤\n"
        "│ shape    │ bias               │ +5.000 │ ++++++++++ │\n"
        "│ shape    │ x = 2 (typical 1)  │ +2.000 │ ++++       │\n"
        "│ alike    │ node.type 2 = hall │ -1.000 │ --         │\n"
        "└──────────┴────────────────────┴────────┴────────────┘\n");
  CHECK(piped(model + ".network node 2 2").out ==
        "● node.type 2 = hall\n"
        "├─■ shape\n"
        "├─■ alike ──○ node.type 1 = room p 1.00\n"
        "│           └─■ shape\n"
        "└─■ alike ──○ node.type 3 = room p 0.88\n"
        "            └─■ shape\n");
  CHECK(piped(model + ".mode json\n.why node.type 1 hall --model m").out.starts_with(R"([{"label":"hall")"));
}

TEST_CASE(".import, .once, .output, .open and .timer") {
  Workspace here;
  here.write("it's here.csv", "a;b\n1;x\n2;?\n");
  const Outcome outcome = here.rsmap({"sql", "first.db", "--format", "csv"}, R"(
.import --csv "it's here.csv" 'my table' key=a null=?
.import --skip 1 "it's here.csv" plain
.once once.csv
DELETE FROM plain WHERE 0;
SELECT * FROM "my table";
.open second.db
.output all.txt
.print one
SELECT count(*) AS tables FROM sqlite_schema;
.output
.timer on
SELECT 1 AS last;
.once second.db
)");
  CHECK(outcome.out == "table,rows,key\nmy table,2,a\ntable,rows,key\nplain,2,id (added: numbers the rows)\nlast\n1\n");
  CHECK(here.read("once.csv") == "a,b\n1,x\n2,\n");
  CHECK(here.read("all.txt") == "one\ntables\n0\n");
  CHECK(contains(outcome.err, "Run Time: real "));
  CHECK(contains(outcome.err, "'second.db' is an open database"));
  CHECK(contains(piped("BEGIN;\n.open").err, "COMMIT or ROLLBACK"));
}

}  // namespace rsmap::test
