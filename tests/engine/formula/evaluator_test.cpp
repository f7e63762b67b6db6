// The evaluator must give what SQLite gives. Random expressions over a variable are scored by both.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <random>
#include <rsmap/rsmap.hpp>

namespace rsmap::test {
namespace {

class ExpressionWriter {
 public:
  explicit ExpressionWriter(unsigned seed) : random_(seed) {}

  std::string write(int depth) {
    if (depth == 0)
      return pick({"t.v", "t.v", "t.v", "t.i", "t.r", "t.s", "t.folded", "t.loose", "(2 + 0)", "(0.5 + 0)",
                   "('1' || '')", "NULL"});
    std::string form = pick({"(@ + @)",
                             "(@ - @)",
                             "(@ * @)",
                             "(@ / @)",
                             "(@ % @)",
                             "(- @)",
                             "(+ @)",
                             "(@ || @)",
                             "(@ = @)",
                             "(@ <> @)",
                             "(@ < @)",
                             "(@ >= @)",
                             "(@ IS @)",
                             "(@ IS NOT @)",
                             "(@ AND @)",
                             "(@ OR @)",
                             "(NOT @)",
                             "(@ IS TRUE)",
                             "(@ IS NOT FALSE)",
                             "(@ NOTNULL)",
                             "(@ BETWEEN @ AND @)",
                             "(@ NOT IN (@, @))",
                             "(@ LIKE @)",
                             "(@ IN (SELECT s FROM other))",
                             "(@ = @ COLLATE NOCASE)",
                             "CASE @ WHEN @ THEN @ END",
                             "CASE WHEN @ THEN @ ELSE @ END",
                             "abs(@)",
                             "min(@, @)",
                             "max(@, @, @)",
                             "coalesce(@, @)",
                             "nullif(@, @)",
                             "iif(@, @, @)",
                             "sqrt(@)",
                             "floor(@)",
                             "CAST(@ AS INTEGER)",
                             "CAST(@ AS REAL)",
                             "CAST(@ AS TEXT)"});
    for (size_t at = form.rfind('@'); at != std::string::npos; at = form.rfind('@'))
      form.replace(at, 1, write(static_cast<int>(random_() % depth)));
    return form;
  }

 private:
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

  std::mt19937 random_;
};

}  // namespace

TEST_CASE("expressions keep SQLite's types, affinities and collations") {
  const std::string labels = "(0), (3), ('1'), ('A'), ('2.5')";
  for (const char* type : {"INTEGER", "TEXT", "REAL", "", "TEXT COLLATE NOCASE"}) {
    Database database(":memory:");
    database.execute(fmt::format(R"(
      CREATE TABLE t (id INTEGER PRIMARY KEY, v {}, i INTEGER, r REAL, s TEXT, folded TEXT COLLATE NOCASE, loose);
      CREATE TABLE other (s TEXT);
      INSERT INTO t VALUES (1, NULL, 3, 2.5, '3', 'a', '0');
      INSERT INTO other VALUES ('3'), ('a');
      CREATE DOMAIN d AS VALUES {};
      CREATE VARIABLE t.v IN d;)",
                                 type, labels));
    ExpressionWriter writer(std::string_view(type).size());
    for (int trial = 0; trial < 250; ++trial) {
      // SQLite's value for each label, type included, is the only feature with a weight. Each label scores 1 if they
      // agree.
      const std::string select = fmt::format("SELECT t.v, quote({}) AS value FROM t", writer.write(3));
      INFO(std::string(type), ": ", select);
      database.execute("SAVEPOINT trial; CREATE TEMPLATE e AS " + select + "; CREATE MODEL m AS (e)");
      Statement weigh = database.prepare(R"(INSERT INTO rs_weight SELECT 'm', 'e', json_array(?1), 'value=' || ?2, 1)");
      for (const auto& label : database.execute("VALUES " + labels).rows) {
        database.prepare("UPDATE t SET v = ?").with(label[0]).finish();
        weigh.with(label[0], database.execute(select).rows[0][1]).finish();
      }
      const Result run = database.execute("UPDATE t SET v = NULL; INFER m");
      CHECK(std::get<double>(run.rows[0][4]) == doctest::Approx(1 + std::log(5)));
      database.execute("ROLLBACK TO trial; RELEASE trial");
    }
  }
}

}  // namespace rsmap::test
