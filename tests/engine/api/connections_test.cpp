// Adopted connections, several connections to one file, threads, and the stored format.
#include <doctest/doctest.h>
#define SQLITE_ENABLE_PREUPDATE_HOOK
#include <sqlite3.h>

#include <future>

#include "support/networks.hpp"
#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

constexpr const char* coins = R"(
  CREATE TABLE coin (id INTEGER PRIMARY KEY, up INTEGER);
  INSERT INTO coin (id) VALUES (3);
  CREATE VIEW bent AS SELECT id, 3 AS odds FROM coin;
  CREATE VARIABLE coin.up BOOLEAN;
  CREATE TEMPLATE odds WEIGHT 1 AS SELECT c.up * ln(b.odds) FROM coin c JOIN bent b ON b.id = c.id;
  CREATE TEMPLATE plain WEIGHT 1 AS SELECT c.up FROM coin c;
  CREATE MODEL m AS (odds); CREATE MODEL simple AS (plain);)";

double chance(Database& database) { return number(database, "INFER m; SELECT p FROM belief_coin_up WHERE label = 1"); }

sqlite3* open_in_memory() {
  sqlite3* handle = nullptr;
  sqlite3_open(":memory:", &handle);
  return handle;
}

void give_42(sqlite3_context* context, int /*count*/, sqlite3_value** /*arguments*/) {
  sqlite3_result_int(context, 42);
}

}  // namespace

TEST_CASE("an adopted connection keeps its hooks, functions and settings") {
  sqlite3* handle = open_in_memory();
  struct Calls {
    int progress = 0, updates = 0, authorised = 0;
  } calls;
  sqlite3_progress_handler(
      handle, 1, [](void* count) { return ++*static_cast<int*>(count), 0; }, &calls.progress);
  sqlite3_preupdate_hook(
      handle, [](void* count, auto...) { ++*static_cast<int*>(count); }, &calls.updates);
  sqlite3_set_authorizer(
      handle, [](void* count, auto...) { return ++*static_cast<int*>(count), SQLITE_OK; }, &calls.authorised);
  sqlite3_create_function(handle, "variance", 1, SQLITE_UTF8, nullptr, give_42, nullptr, nullptr);
  for (int adoption = 0; adoption < 2; ++adoption) {
    Database database(handle);
    std::string warnings;
    database.on_warning([&](const std::string& text) { warnings += text; });
    if (adoption == 0) database.execute(coins);
    CHECK(chance(database) == doctest::Approx(0.75));
    database.execute("INFER simple WITH (warm = 1)");
    CHECK(contains(warnings, "has not lent its hooks"));
    CHECK(number(database, "SELECT variance(1)") == 42);
    CHECK(number(database, "PRAGMA busy_timeout") + number(database, "PRAGMA application_id") == 0);
    CHECK_THROWS_WITH(Database{handle}, doctest::Contains("another rsmap Database has it"));
  }
  calls = {};
  CHECK(sqlite3_exec(handle, "UPDATE coin SET up = 1", nullptr, nullptr, nullptr) == SQLITE_OK);
  CHECK((calls.progress > 0 && calls.updates == 1 && calls.authorised > 0));
  CHECK(sqlite3_exec(handle, "SELECT rsmap_version()", nullptr, nullptr, nullptr) == SQLITE_ERROR);
  CHECK(sqlite3_close(handle) == SQLITE_OK);
}

TEST_CASE("lent hooks allow warm runs, and are cleared afterwards") {
  sqlite3* handle = open_in_memory();
  {
    Database database(handle, Hooks::lent);
    database.on_warning([](const std::string& text) { FAIL_CHECK(text); });
    database.execute(std::string(coins) + "INFER simple WITH (warm = 1)");
    sqlite3_exec(handle, "INSERT INTO coin (id) VALUES (4)", nullptr, nullptr, nullptr);
    CHECK(number(database, "INFER simple WITH (warm = 1); SELECT count(*) FROM inferred_coin") == 2);
  }
  CHECK(sqlite3_preupdate_hook(handle, nullptr, nullptr) == nullptr);
  CHECK(sqlite3_close(handle) == SQLITE_OK);
}

TEST_CASE("adoption is refused rather than hide a function") {
  sqlite3* handle = open_in_memory();
  sqlite3_create_function(handle, "feature", -1, SQLITE_UTF8, nullptr, give_42, nullptr, nullptr);
  CHECK_THROWS_WITH(Database{handle}, doctest::Contains("feature would hide"));
  CHECK(sqlite3_close(handle) == SQLITE_OK);
}

TEST_CASE("a kept plan follows another connection's changes") {
  Workspace workspace;
  Database database(workspace.path("a.db"));
  Database other(workspace.path("a.db"));
  database.execute(std::string("PRAGMA synchronous = OFF;") + coins + "INFER m; INFER m");
  other.execute("DROP VIEW bent; CREATE VIEW bent AS SELECT id, 4 AS odds FROM coin");
  CHECK(chance(database) == doctest::Approx(0.8));
  other.execute("UPDATE rs_template SET sql = replace(sql, 'WEIGHT 1', 'WEIGHT -1')");
  CHECK(chance(database) == doctest::Approx(0.2));
  other.execute("DROP VIEW bent; CREATE VIEW bent AS SELECT id, up AS odds FROM coin");
  CHECK_THROWS_WITH(chance(database), doctest::Contains("view"));
}

TEST_CASE("databases run at once, on one file too, and move between threads") {
  Workspace workspace;
  Database(workspace.path("a.db")).execute(coins);
  const auto solve = [](Database database) {
    return number(database, R"(
      CREATE TEMPLATE t AS SELECT a.label, b.label FROM edge e JOIN node a ON a.id = e.a JOIN node b ON b.id = e.b;
      CREATE MODEL m AS (t); UPDATE node SET label = x > 0 WHERE id % 2;
      LEARN m WITH (iterations = 5); INFER m; SELECT log_z FROM rs_run)");
  };
  const auto share = [&] {
    Database database(workspace.path("a.db"));
    database.execute("PRAGMA synchronous = OFF; PRAGMA busy_timeout = 60000");
    double total = 0;
    for (int run = 0; run < 8; ++run) total += chance(database);
    return total / 8;
  };
  std::vector<std::future<double>> own;
  std::vector<std::future<double>> shared;
  for (int thread = 0; thread < 4; ++thread) {
    own.push_back(std::async(std::launch::async, solve, random_graph(1, 100, 2, 50)));
    shared.push_back(std::async(std::launch::async, share));
  }
  const double alone = solve(random_graph(1, 100, 2, 50));
  for (auto& log_z : own) CHECK(log_z.get() == alone);
  for (auto& mean : shared) CHECK(mean.get() == doctest::Approx(0.75));
}

TEST_CASE("a database is stamped, without taking the application's own marks") {
  Database fresh(":memory:");
  fresh.execute(coins);
  CHECK(number(fresh, "PRAGMA application_id") == 0x52534D50);
  CHECK(number(fresh, "PRAGMA user_version") == 0);
  Database theirs(":memory:");
  theirs.execute(std::string("PRAGMA application_id = 7; PRAGMA user_version = 99;") + coins);
  CHECK(number(theirs, "PRAGMA application_id") == 7);
  CHECK(number(theirs, "PRAGMA user_version") == 99);
  const int version = static_cast<int>(number(theirs, "SELECT version FROM rs_format"));
  for (int earlier = 1; earlier <= version; ++earlier)
    CHECK(std::filesystem::exists(RSMAP_SOURCE_DIR "/tests/databases/format-" + std::to_string(earlier) + ".db"));
}

TEST_CASE("a newer format is refused by name, untouched") {
  Workspace workspace;
  Database open(workspace.path("new.db"));
  open.execute(std::string(coins) + "UPDATE rs_format SET version = 900, written_by = 'rsmap 9.0'");
  const std::string before = workspace.read("new.db");
  CHECK_THROWS_WITH(open.execute("INFER m"), doctest::Contains("has format 900"));
  const Outcome outcome = workspace.rsmap({"sql", "new.db", "-c", "DROP TABLE coin"});
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.err, "new.db' has format 900, written by rsmap 9.0"));
  CHECK(workspace.read("new.db") == before);
}

}  // namespace rsmap::test
