#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include "support/data.hpp"
#include "support/workspace.hpp"

namespace rsmap::test {
namespace {

/// P(a) P(b | a), where a has two labels and b three.
constexpr std::string_view network = R"(BAYES
2
2 3
2
1 0
2 0 1
2  0.25 0.75
6  0.2 0.8 0
   0.6 0.2 0.2
)";

std::vector<double> numbers_after_first_word(const std::string& text) {
  std::istringstream words(text.substr(text.find('\n')));
  return {std::istream_iterator<double>(words), {}};
}

}  // namespace

TEST_CASE("rsmap uai answers in the competition's format") {
  Workspace work;
  work.write("m.uai", network);
  CHECK(work.rsmap({"uai", "MAR", "m.uai"}).out == "MAR\n2 2 0.25 0.75 3 0.5 0.35 0.15\n");
  CHECK(work.rsmap({"uai", "map", "m.uai"}).out == "MAP\n2 1 0\n");
  for (const char* evidence : {"1 1 0\n", "1\n1 1 0\n"}) {
    work.write("e", evidence);
    CHECK(work.rsmap({"uai", "MAR", "m.uai", "e"}).out == "MAR\n2 2 0.1 0.9 3 1 0 0\n");
    const Outcome outcome = work.rsmap({"uai", "PR", "m.uai", "e", "--timeout", "20", "--method", "exact"});
    CHECK(numbers_after_first_word(outcome.out).at(0) == doctest::Approx(std::log10(0.5)));
    CHECK(outcome.err == "status: exact\n");
  }
  const std::string sampled = work.rsmap({"uai", "PR", "m.uai", "--method", "gibbs"}).out;
  CHECK(std::abs(numbers_after_first_word(sampled).at(0)) < 0.03);

  work.write("e", "2 0 0 1 2");
  CHECK(work.rsmap({"uai", "PR", "m.uai", "e"}).out == "PR\n-inf\n");
  CHECK(contains(work.rsmap({"uai", "MAR", "m.uai", "e"}).err, "contradiction"));
  CHECK(contains(work.rsmap({"uai", "MAR", "m.uai", "--timeout", "soon"}).err, "timeout"));
  CHECK(work.rsmap({"uai", "MMAP", "m.uai"}).status == 2);
}

TEST_CASE("a malformed UAI file gets its position and cause") {
  Workspace work;
  const auto complaint = [&](std::string_view model, std::string_view evidence = "") {
    work.write("m.uai", model);
    work.write("e", evidence);
    const Outcome outcome = work.rsmap({"uai", "MAR", "m.uai", "e"});
    CHECK(outcome.status == 1);
    return outcome.err;
  };
  CHECK(contains(complaint(""), "m.uai:1:1: the file ends here, before the word MARKOV or BAYES"));
  CHECK(contains(complaint("MARKOFF 1 2 0"), "m.uai:1:1: a UAI model starts with"));
  CHECK(contains(complaint("MARKOV\n2000000000\n2"), "m.uai:3:1: the file ends here"));
  CHECK(contains(complaint("MARKOV 1 0 0"), "m.uai:1:10: a variable's number of labels must be from 1"));
  CHECK(contains(complaint("MARKOV 1 2 1\n1 1"), "m.uai:2:3: a variable must be 0, not 1"));
  CHECK(contains(complaint("MARKOV 2 2 2 1\n2 1 1"), "m.uai:2:5: this variable is in the factor twice"));
  CHECK(contains(complaint("MARKOV 1 2 1 1 0\n3 1 1 1"), "m.uai:2:1: the size of the table of factor 0 must be 2"));
  CHECK(contains(complaint("MARKOV 1 2 1 1 0\n2 1 -1"), "m.uai:2:5: an entry of a table cannot be negative"));
  CHECK(contains(complaint("MARKOV 1 2 1 1 0\n2 1 nan"), "m.uai:2:5: expected an entry of a table"));
  CHECK(contains(complaint("MARKOV 1 2 1 1 0\n2 1 1 1"), "m.uai:2:7: expected the end of the file"));
  CHECK(contains(complaint(network, "1 1 3"), "e:1:5: the label of variable 1 must be from 0 to 2"));
  CHECK(contains(complaint(network, "2 1 0 1 1"), "e:1:9: variable 1 already has label 0"));
  CHECK(contains(work.rsmap({"uai", "MAR", "absent.uai"}).err, "cannot read 'absent.uai'"));
}

TEST_CASE("an imported UAI model is tables and templates") {
  Workspace work;
  work.write("m.uai", network);
  work.write("e", "1 1 0");
  const Outcome outcome = work.rsmap({"sql", "db", "--format", "csv", "-c", R"(
      IMPORT 'm.uai' INTO net WITH (evidence = 'e'); INFER net;
      SELECT round(p, 6) AS p, round(exp(log_z), 6) AS z FROM belief_net_variable_value, rs_run WHERE label = 1)"});
  CHECK(contains(outcome.out, "p,z\n0.9,0.5\n"));
  CHECK(contains(work.rsmap({"sql", "db", "-c", "IMPORT 'm.uai' INTO net"}).err, "already exists"));
}

TEST_CASE("an exported network has the model's Z, even beyond the range of a double") {
  Workspace work;
  const Outcome outcome = work.rsmap({"sql", ":memory:", "-c", R"(
      CREATE TABLE t (id INTEGER PRIMARY KEY, kind TEXT);
      INSERT INTO t VALUES (1, NULL), (2, 'b'), (3, NULL);
      CREATE DOMAIN kind AS ('b', 'a');
      CREATE VARIABLE t.kind IN kind;
      CREATE TEMPLATE alike WEIGHT 1000 AS SELECT x.kind = y.kind FROM t x JOIN t y ON x.id <= y.id;
      CREATE MODEL m AS (alike);
      EXPORT MODEL m TO 'm.uai')"});
  REQUIRE(outcome.err.empty());
  CHECK(numbers_after_first_word(work.rsmap({"uai", "PR", "m.uai"}).out).at(0) == doctest::Approx(6000 / std::log(10)));
  CHECK(work.rsmap({"uai", "MAP", "m.uai"}).out == "MAP\n2 0 0\n");
  CHECK(contains(work.read("m.uai.csv"), R"csv(1,"t.kind","t (id = 3)","'b', 'a'")csv"));
}

DATA_TEST_CASE("a compressed competition model has its published Z, directly and through SQL") {
  Workspace work;
  const std::string stem = data_folder() / "relational/uai2014/mar/Promedus_13.uai";
  std::ostringstream published;
  published << std::ifstream(stem + ".PR").rdbuf();
  const auto expected = doctest::Approx(numbers_after_first_word(published.str()).at(0)).epsilon(1e-5);
  CHECK(numbers_after_first_word(work.rsmap({"uai", "PR", stem + ".gz", stem + ".evid"}).out).at(0) == expected);
  work.rsmap({"sql", "db", "-c", "IMPORT '" + stem + ".gz' WITH (evidence = '" + stem + ".evid'); INFER Promedus_13"});
  const Outcome outcome = work.rsmap({"sql", "db", "--format", "csv", "-c", "SELECT log_z / ln(10) FROM rs_run"});
  CHECK(numbers_after_first_word(outcome.out).at(0) == expected);
}

}  // namespace rsmap::test
