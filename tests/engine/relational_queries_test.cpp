// The files of queries/relational/, on made-up data in which only the relations can give the answer.
#include <doctest/doctest.h>

#include <fstream>
#include <rsmap/rsmap.hpp>

#include "support/networks.hpp"

namespace rsmap::test {
namespace {

/// `tables` may read n (i), which counts from 0 to 239.
Database run_on(const std::string& name, const std::string& tables) {
  Database database(":memory:");
  database.on_warning([](const std::string& warning) { FAIL(warning); });
  database.execute("CREATE TABLE n AS WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 240) SELECT i FROM n");
  database.execute(tables);
  std::ifstream file(RSMAP_SOURCE_DIR "/queries/relational/" + name + ".sql");
  database.execute(std::string(std::istreambuf_iterator<char>(file), {}));
  return database;
}

double accuracy(Database& database, const std::string& model) {
  return number(database, "SELECT accuracy FROM rs_score WHERE fold IS NULL AND model = '" + model + "'");
}

}  // namespace

TEST_CASE("citations.sql labels papers that have no words, and never sees the topics that it scores") {
  const std::string papers = R"(
    CREATE TABLE paper (id INTEGER PRIMARY KEY, split, topic);
    INSERT INTO paper SELECT i, iif(i < 12, 'train', 'val'), i % 3 FROM n;
    CREATE TABLE has_word AS SELECT i AS paper, i % 6 AS word FROM n WHERE i % 12 < 6;
    CREATE TABLE cites AS SELECT i AS a, i + 6 AS b FROM n WHERE i % 12 < 6;)";
  Database honest = run_on("citations", papers);
  CHECK(accuracy(honest, "citations") == 1);
  Database shifted = run_on("citations", papers + "UPDATE paper SET topic = (topic + 1) % 3 WHERE split = 'val'");
  const std::string beliefs = "SELECT id, topic, topic_p FROM evaluated_paper_topic";
  CHECK((honest.execute(beliefs).rows == shifted.execute(beliefs).rows));
}

TEST_CASE("chunking.sql tags new sentences by their neighbours, within each sentence") {
  Database database = run_on("chunking", R"(
    CREATE TABLE token (id INTEGER PRIMARY KEY, sentence, word, pos, chunk);
    INSERT INTO token SELECT i, i / 4, 'word' || i, 'NN', iif(i < 200, iif(i % 4 = 0, 'B-NP', 'I-NP'), NULL) FROM n;)");
  CHECK(number(database, "SELECT count(*) FROM inferred_token WHERE chunk = iif(id % 4 = 0, 'B-NP', 'I-NP')") == 240);
}

TEST_CASE("webkb.sql tells pages with the same words apart by their links") {
  Database database = run_on("webkb", R"(
    CREATE TABLE page (url PRIMARY KEY, university, kind);
    INSERT INTO page SELECT 'page' || i, i / 80, iif(i % 2, 'course', 'student') FROM n;
    CREATE TABLE has_word AS SELECT url AS page, 'the' AS word FROM page;
    CREATE TABLE link AS SELECT 'page' || i AS source, 'page' || (i + 1) AS target FROM n WHERE i % 2 = 0;)");
  CHECK(accuracy(database, "words_alone") == 0.5);
  CHECK(accuracy(database, "relational") == 1);
}

TEST_CASE("door_widths.sql finds doors of a width that training has not seen") {
  Database database = run_on("door_widths", R"(
    CREATE TABLE gap (id INTEGER PRIMARY KEY, building, hallway, split, width_m, door);
    INSERT INTO gap
      SELECT i, i / 40, i / 20, iif(i / 40 IN (1, 4), 'test', 'train'),
             iif(i % 2, 0.7 + 0.11 * (i / 40) + 0.005 * sin(i), 1.1 + 0.6 * sin(i)), i % 2 FROM n;)");
  CHECK(accuracy(database, "raw") < 0.7);
  CHECK(accuracy(database, "hierarchical") > 0.95);
}

}  // namespace rsmap::test
