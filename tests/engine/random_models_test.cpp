// Seeded random models, against the enumeration of their worlds.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "support/enumeration.hpp"

namespace rsmap::test {
namespace {

const std::vector<KnownVariable> variables{
    {"node", "type", "VALUES ('a'), ('b'), ('c')"},
    {"flag", "lit", "VALUES (0), (1)"},
    {"door", "target", "SELECT n.id FROM node n, door d WHERE d.id = ?1 AND abs(n.id - d.near) <= 1"}};

constexpr const char* edges = " FROM edge e JOIN node a ON a.id = e.a JOIN node b ON b.id = e.b";

/// {w} stands for a random weight. The first three make every variable part of every model.
std::vector<KnownTemplate> catalogue() {
  const std::string on_edges = edges;
  const std::string flags = " FROM node n LEFT JOIN flag f ON f.node = n.id";
  return {
      {"", "WEIGHT {w}", "SELECT abs(n.x - CASE n.type WHEN 'a' THEN 1 WHEN 'b' THEN 0.5 ELSE -1 END) FROM node n"},
      {"", "WEIGHT {w}", "SELECT f.lit * f.size, f.lit FROM flag f"},
      {"", "WEIGHT {w}", "SELECT n.x FROM door d JOIN node n ON d.target = n.id"},
      {"", "WEIGHT {w}", "SELECT (a.type = b.type) / e.length" + on_edges},
      {"", "WEIGHT {w}", "SELECT (a.type <> b.type) * 3 / e.steps" + on_edges},
      {"", "WEIGHT {w}", "SELECT e.length" + on_edges + " WHERE a.type < b.type OR e.length > 1.5"},
      {"", "WEIGHT {w}", "SELECT 1" + on_edges + " AND (a.type, b.type) IN (VALUES ('a', 'b'), ('c', 'c'))"},
      {"", "WEIGHT {w}", "SELECT length(a.type || e.tag) % 2 + (upper(b.type) LIKE 'A%')" + on_edges},
      {"", "WEIGHT {w}", "SELECT e.length" + on_edges + " WHERE b.type = e.tag"},
      {"", "WEIGHT {w}", "SELECT n.type IN (SELECT tag FROM edge WHERE a = n.id) FROM node n"},
      {"", "WEIGHT {w}", "SELECT coalesce(f.lit, 2) * (n.type IS 'b')" + flags},
      {"", "WEIGHT {w}", "SELECT n.type = 'c' FROM door d, node n WHERE n.id = d.target AND n.x > -0.5"},
      {"", "WEIGHT {w}", "SELECT 1 FROM door p JOIN door q ON p.id <= q.id WHERE p.target = q.target"},
      {"", "WEIGHT {w}", "SELECT d.target - d.near AS gap FROM door d WHERE gap <> 0"},
      {"", "WEIGHT {w}", "SELECT (a.type = b.type) + f.lit > 1" + on_edges + " JOIN flag f ON f.node = a.id"},
      {"", "WEIGHT {w}", "SELECT n.type = 'a' FROM node n UNION ALL SELECT f.lit FROM flag f WHERE f.size > 1"},
      {"", "WEIGHT {w}", "SELECT (n.type = 'a') * count(e.b) FROM node n LEFT JOIN edge e ON e.a = n.id GROUP BY n.id"},
      {"", "HARD", "SELECT a.type <> 'c' OR b.type <> 'a'" + on_edges},
      {"", "HARD", "SELECT NOT f.lit FROM flag f JOIN node n ON n.id = f.node WHERE n.type BETWEEN 'b' AND 'c'"},
      {"", "", "SELECT n.type, n.x, nullif(n.colour, 'grey') AS colour FROM node n", 1},
      {"", "", "SELECT a.type, b.type, e.length, e.tag" + on_edges, 2},
      {"", "SYMMETRIC", "SELECT a.type, b.type, e.length" + on_edges, 2},
      {"", "", "SELECT a.type = b.type AS same, e.length * (a.type = 'a') AS reach" + on_edges, 0},
      {"", "", "SELECT n.type, f.lit, f.size" + flags, 2},
      {"", "", "SELECT f.lit, n.type || n.colour AS look" + flags + " WHERE n.type <> 'b' OR n.x > 0", 1},
      {"", "WEIGHT {w}", "SELECT abs(count(*) FILTER (WHERE n.type = 'a') - 2) FROM node n"},
      {"", "WEIGHT {w} USING fft", "SELECT pow(sum(f.size * f.lit) - 2, 2) / 4 FROM flag f"},
      {"", "WEIGHT {w}", "SELECT variance(n.x), avg(n.x) FROM node n WHERE n.type <> 'c' GROUP BY n.colour"},
      {"", "WEIGHT {w}",
       "SELECT max(f.size) - (n.type = 'a')" + flags + " WHERE f.lit GROUP BY n.id HAVING count(*) < 3"},
      {"", "WEIGHT {w}", "SELECT count(*) * count(*) FROM door d JOIN node n ON d.target = n.id GROUP BY n.id"},
      {"", "HARD", "SELECT sum(n.type = 'b') <= 2 FROM node n"},
      {"", "", "SELECT n.type, min(sum(f.lit), 1) AS any_lit" + flags + " GROUP BY n.id", 1},
  };
}

class RandomModel {
 public:
  explicit RandomModel(unsigned seed) : random_(seed) {
    create_rows();
    const std::vector<KnownTemplate> all = catalogue();
    for (size_t i = 0; i < 3; ++i) add(all[i]);
    add(all[3 + seed % (all.size() - 3)]);
    for (int i = 0; i < 2; ++i) add(all[3 + draw(static_cast<int>(all.size()) - 3)]);
    std::vector<std::string> names;
    for (const KnownTemplate& known : templates) names.push_back(known.name);
    database.execute(fmt::format("CREATE MODEL m AS ({})", fmt::join(names, ", ")));
    draw_weights(database, variables, templates, seed);
  }

  Database database{":memory:"};
  std::vector<KnownTemplate> templates;

 private:
  int draw(int count) { return static_cast<int>(random_() % count); }
  double real() { return draw(401) / 100.0 - 2; }
  std::string pick(const std::vector<std::string>& choices) { return choices[draw(static_cast<int>(choices.size()))]; }

  void create_rows() {
    std::string sql = R"(
      CREATE TABLE node (id INTEGER PRIMARY KEY, type TEXT, x REAL, colour TEXT);
      CREATE TABLE edge (a INTEGER, b INTEGER, length REAL, steps INTEGER, tag TEXT);
      CREATE TABLE flag (id INT PRIMARY KEY, node INTEGER, lit INTEGER, size INTEGER) WITHOUT ROWID;
      CREATE TABLE door (id INTEGER PRIMARY KEY, near INTEGER, target INTEGER);
      CREATE DOMAIN letter AS ('a', 'b', 'c');
      CREATE VARIABLE node.type IN letter;
      CREATE VARIABLE flag.lit BOOLEAN;
      CREATE VARIABLE door.target IN (SELECT n.id FROM node n WHERE abs(n.id - door.near) <= 1);
      INSERT INTO door VALUES (7, 1, NULL), (900, 2, NULL);)";
    for (int id = 1; id <= 4; ++id) {
      sql += fmt::format("INSERT INTO node VALUES ({}, {}, {}, {});", id,
                         id == 4 ? pick({"'a'", "'b'", "'c'"}) : "NULL", real(), pick({"'red'", "'grey'"}));
      sql += fmt::format("INSERT INTO flag VALUES ({}, {}, {}, {});", id, 1 + draw(4),
                         id <= 2 ? "NULL" : pick({"0", "1"}), 1 + draw(3));
    }
    for (int edge = 0; edge < 5; ++edge) {
      sql += fmt::format("INSERT INTO edge VALUES ({}, {}, {}, {}, {});", 1 + draw(4), 1 + draw(4), 2.5 + real(),
                         1 + draw(4), pick({"'a'", "'b'", "'zz'"}));
    }
    database.execute(sql);
  }

  void add(KnownTemplate known) {
    known.name = fmt::format("t{}", templates.size());
    known.header = fmt::format(fmt::runtime(known.header), fmt::arg("w", real()));
    database.execute(known.definition());
    templates.push_back(std::move(known));
  }

  std::mt19937 random_;
};

void check_marginals(Database& database, const Enumeration& truth) {
  const Result run = database.execute("INFER m");
  // A named backend may leave a loop to belief propagation, which is then no longer held to the truth.
  if (run.rows[0][0] != Value("exact")) return;
  CHECK(std::get<double>(run.rows[0][4]) == doctest::Approx(truth.log_z).epsilon(1e-9));
  const std::map<std::string, double> beliefs = read_beliefs(database, variables);
  REQUIRE(beliefs.size() == truth.marginals.size());
  for (const auto& marginal : truth.marginals) {
    INFO(marginal.first);
    CHECK(beliefs.at(marginal.first) == doctest::Approx(marginal.second).epsilon(1e-9));
    CHECK((beliefs.at(marginal.first) == 0) == (marginal.second == 0));
  }
}

void check_best_worlds(Database& database, const Enumeration& truth) {
  constexpr size_t count = 12;
  if (database.execute(fmt::format("INFER m TOP {}", count)).rows[0][0] != Value("exact")) return;
  const Result worlds = database.execute("SELECT log_score FROM rs_world ORDER BY rank");
  REQUIRE(worlds.rows.size() == std::min(count, truth.scores.size()));
  for (size_t rank = 0; rank < worlds.rows.size(); ++rank)
    CHECK(std::get<double>(worlds.rows[rank][0]) == doctest::Approx(truth.scores[rank]).epsilon(1e-9));
}

}  // namespace

TEST_CASE("random models mean what their worlds say") {
  int exact_count = 0;
  int possible_count = 0;
  for (unsigned seed = 0; seed < 2 * catalogue().size(); ++seed) {
    INFO("seed ", seed);
    RandomModel model(seed);
    const Enumeration truth(model.database, variables, model.templates);
    if (truth.scores.empty()) {
      CHECK_THROWS_WITH(model.database.execute("INFER m"), doctest::Contains("contradiction"));
      continue;
    }
    ++possible_count;
    check_marginals(model.database, truth);
    exact_count += model.database.execute("SELECT status FROM rs_run").rows[0][0] == Value("exact") ? 1 : 0;
    check_best_worlds(model.database, truth);
    if (model.database.execute("SELECT status FROM rs_run").rows[0][0] != Value("exact")) continue;

    // The last of those worlds, written into the tables, must have the score that it was listed with.
    const double listed = std::get<double>(model.database.execute("SELECT min(log_score) FROM rs_world").rows[0][0]);
    for (const KnownVariable& variable : variables) {
      model.database.execute(
          fmt::format("UPDATE {0} SET {1} = w.label FROM world_{0}_{1} w WHERE w.id = {0}.id AND w.rank = (SELECT "
                      "max(rank) FROM rs_world)",
                      variable.table, variable.column));
    }
    CHECK(Enumeration(model.database, variables, model.templates).log_z == doctest::Approx(listed).epsilon(1e-9));
  }
  CHECK(exact_count >= possible_count * 4 / 5);
}

}  // namespace rsmap::test
