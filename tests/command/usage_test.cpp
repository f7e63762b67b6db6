#include <doctest/doctest.h>

#include "support/workspace.hpp"

namespace rsmap::test {

TEST_CASE("help and version go to standard output") {
  Workspace here;
  const Outcome help = here.rsmap({"--help"});
  CHECK(help.status == 0);
  for (const char* name : {"sql", "map", "test"}) CHECK(contains(help.out, name));
  CHECK(contains(here.rsmap({"sql", "--help"}).out, "table|csv|json"));
  CHECK(here.rsmap({"--version"}).out.starts_with("rsmap "));
}

TEST_CASE("a wrong call exits 2 and says what would be right") {
  Workspace here;
  const auto check = [&](const std::vector<std::string>& arguments, const std::string& advice) {
    const Outcome outcome = here.rsmap(arguments);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK(contains(outcome.err, advice));
  };
  check({}, "sql, map, export, train, test");
  check({"slq"}, "did you mean 'sql'?");
  check({"sql"}, "DB is required");
  check({"sql", "new.db", "--format", "jsno"}, "did you mean 'json'?");
  check({"sql", "new.db", "--fast"}, "--fast");
  check({"test"}, "FILE_OR_FOLDER is required");
  CHECK(!std::filesystem::exists(here.path("new.db")));
}

}  // namespace rsmap::test
