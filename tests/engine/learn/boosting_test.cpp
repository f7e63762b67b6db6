#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "learn/boosting/thresholds.hpp"
#include "support/networks.hpp"

namespace rsmap::test {
namespace {

/// Three labels that depend on numbers with ties and NULLs, on text, on a vector and on sparse features. The columns
/// `v[0]`, `v[1]` and `rare` repeat the last two for SQLite.
Database mixed_nodes(unsigned seed, int count) {
  Database database(":memory:");
  database.execute(R"(
    CREATE TABLE node (id INTEGER PRIMARY KEY, label INTEGER, width REAL, "group" INTEGER, "a ""b" TEXT, v BLOB,
                       "v[0]" REAL, "v[1]" REAL, rare REAL);
    CREATE DOMAIN three AS (0, 1, 2);
    CREATE VARIABLE node.label IN three;
    CREATE TEMPLATE looks AS SELECT label, width, "group", "a ""b", v, feature('rare', rare) FROM node;
    CREATE MODEL m AS (looks))");
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto mostly = [&](const Value& value) { return below(8) == 0 ? Value(nullptr) : value; };
  const std::array<std::string, 4> texts{"it's", "x AND y", "", "a=b"};
  Statement insert = database.prepare("INSERT INTO node VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (int row = 0; row < count; ++row) {
    const double width = (below(2001) - 1000) * 1e-7;
    const std::array vector{static_cast<float>(below(100)) / 10, static_cast<float>(below(3) - 1)};
    const int text = below(4);
    const double rare = below(20) == 0 ? below(9) - 4 : 0;
    const bool has_vector = below(8) > 0;
    const int regular = (width > 2e-5) + (text == 0 || !has_vector) + (vector[0] * vector[1] > 3) + 2 * (rare > 1);
    const auto* bytes = reinterpret_cast<const unsigned char*>(vector.data());
    const auto of_vector = [&](const Value& value) { return has_vector ? value : Value(nullptr); };
    insert
        .with((regular + (below(10) == 0)) % 3, mostly(width), mostly(std::int64_t{below(5)}), mostly(texts[text]),
              of_vector(Blob(bytes, bytes + sizeof vector)), of_vector(vector[0]), of_vector(vector[1]),
              below(50) == 0 ? Value(nullptr) : Value(rare))
        .finish();
  }
  return database;
}

/// Fills the table `score` with each node's score for each label, by running every feature's name as SQL.
void score_in_sqlite(Database& database) {
  constexpr std::string_view sparse = "feature('rare')";
  database.execute("CREATE TABLE score AS SELECT id, column1 AS label, 0.0 AS total FROM node, (VALUES (0), (1), (2))");
  for (const auto& row : database.execute("SELECT DISTINCT feature FROM rs_weight").rows) {
    std::string sql = std::get<std::string>(row[0]);
    for (size_t found = 0; (found = sql.find(sparse)) != std::string::npos;) sql.replace(found, sparse.size(), "rare");
    database
        .prepare(
            fmt::format("UPDATE score SET total = total + value FROM rs_weight "
                        "WHERE feature = ? AND labels = json_array(label) AND id IN (SELECT id FROM node WHERE {})",
                        sql == "bias" ? "1" : sql))
        .with(row[0])
        .finish();
  }
}

TEST_CASE("SQLite, running the induced features, gives the scores of inference and the objective of learning") {
  for (unsigned seed = 0; seed < 3; ++seed) {
    CAPTURE(seed);
    Database database = mixed_nodes(seed, 900);
    const Result learned = database.execute(fmt::format(
        "LEARN m WHERE id <= 600 WITH (method = 'boosting', iterations = 10, penalty = 0.1, depth = {})", 3 + seed));
    for (const char* part : {"% AND %", "% IS NULL)%", "%feature(%", "%v[0]%", "% IS NOT %", "%it''''s%"})
      CHECK(number(database, fmt::format("SELECT count(*) FROM rs_weight WHERE feature LIKE '{}'", part)) > 0);
    score_in_sqlite(database);
    database.execute(R"(
      INFER m HIDING (node.label);
      CREATE VIEW chance AS SELECT id, label, exp(total) / sum(exp(total)) OVER (PARTITION BY id) AS q FROM score)");
    CHECK(number(database, "SELECT max(abs(p - q)) FROM chance JOIN belief_node_label USING (id, label)") < 1e-9);
    const auto objective = std::find(learned.columns.begin(), learned.columns.end(), "objective");
    CHECK(number(database, "SELECT sum(-ln(q)) FROM chance JOIN node USING (id, label) WHERE id <= 600") ==
          doctest::Approx(std::get<double>(learned.rows[0][objective - learned.columns.begin()])).epsilon(1e-9));
  }
}

TEST_CASE("boosting gives the same weights on any number of threads") {
  Database database = mixed_nodes(5, 30000);
  const auto weights = [&](int threads) {
    database.execute(fmt::format("LEARN m WITH (method = 'boosting', iterations = 4, threads = {})", threads));
    return database.execute("SELECT * FROM rs_weight").rows;
  };
  CHECK((weights(1) == weights(2)));
}

TEST_CASE("thresholds are short, ascend, and make bins of about equal size at any scale") {
  constexpr size_t size = 4000;
  constexpr int bins = 40;
  std::mt19937 random(1);
  for (const double scale : {1e-9, 1.0, 3e12}) {
    std::vector<double> sample(size);
    for (double& value : sample) value = scale * std::pow(static_cast<double>(random()) * 0x1p-31 - 1, 3);
    const std::vector<double> thresholds = boosting::choose_thresholds(sample, bins);
    REQUIRE(thresholds.size() == bins - 1);
    std::vector<size_t> counts(bins);
    for (const double value : sample) ++counts[boosting::count_below(thresholds, value)];
    CHECK(*std::min_element(counts.begin(), counts.end()) > size / bins / 3);
    CHECK(*std::max_element(counts.begin(), counts.end()) < 2 * size / bins);
    for (const double threshold : thresholds) CHECK(std::stod(fmt::format("{:.3g}", threshold)) == threshold);
  }
}

}  // namespace
}  // namespace rsmap::test
