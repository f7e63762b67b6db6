#include "files/uai/reader.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "files/uai/model.hpp"
#include "sql/quote.hpp"
#include "support/odometer.hpp"

namespace rsmap::uai {
namespace {

/// SQLite joins at most 64 tables.
constexpr size_t most_variables_in_factor = 60;

/// The pattern for each of 1 to `count`, which stands for its {0}.
std::string repeated(std::string_view pattern, size_t count) {
  std::string text;
  for (size_t number = 1; number <= count; ++number) text += fmt::format(fmt::runtime(pattern), number);
  return text;
}

class Importer {
 public:
  Importer(Database& database, const std::string& name, const Model& model)
      : database_(database), name_(name), model_(model) {}

  void run(const Evidence& evidence) {
    add_variables(evidence);
    // Even without factors, the model needs a template that mentions its variables.
    std::map<size_t, std::vector<int>> by_arity{{1, {}}};
    for (int factor = 0; factor < std::ssize(model_.scopes); ++factor)
      by_arity[model_.scopes[factor].size()].push_back(factor);
    Names templates;
    for (const auto& [arity, factors] : by_arity) {
      if (arity > most_variables_in_factor)
        fail("factor {} has {} variables, and IMPORT takes at most {}", factors[0], arity, most_variables_in_factor);
      add_factors(arity, factors);
      templates.push_back(add_template(arity));
    }
    database_.execute(fmt::format("CREATE MODEL {} AS ({})", readable_name(name_), join(templates)));
  }

 private:
  [[nodiscard]] std::string named(std::string_view part, std::optional<size_t> arity = {}) const {
    return readable_name(fmt::format("{}_{}{}", name_, part, arity ? std::to_string(*arity) : ""));
  }

  Statement create_table(const std::string& table, const std::string& definition, size_t columns) {
    // Prepared, so that "table exists" points at the user's statement and not at this one.
    database_.prepare(fmt::format("CREATE TABLE {} {}", table, definition)).finish();
    return database_.prepare(fmt::format("INSERT INTO {} VALUES ({})", table, join(Names(columns, "?"))));
  }

  void add_variables(const Evidence& evidence) {
    const std::string variables = named("variable");
    const std::string labels = named("label");
    Statement variable = create_table(variables, "(id INTEGER PRIMARY KEY, labels INTEGER, value INTEGER)", 3);
    int most = 1;
    for (int id = 0; id < std::ssize(evidence); ++id) {
      variable.with(id, model_.cardinality[id], nullptr);
      if (evidence[id] != unknown) variable.bind(3, std::int64_t{evidence[id]});
      variable.finish();
      most = std::max(most, model_.cardinality[id]);
    }
    Statement label = create_table(labels, "(label INTEGER PRIMARY KEY)", 1);
    for (int value = 0; value < most; ++value) label.with(value).finish();
    const bool alike = std::count(model_.cardinality.begin(), model_.cardinality.end(), most) == std::ssize(evidence);
    database_.execute(fmt::format(
        fmt::runtime(alike
                         ? "CREATE DOMAIN {1} AS SELECT label FROM {1} ORDER BY label; CREATE VARIABLE {0}.value IN {1}"
                         : "CREATE VARIABLE {0}.value IN (SELECT l.label FROM {1} l WHERE l.label < {0}.labels)"),
        variables, labels));
  }

  void add_factors(size_t arity, const std::vector<int>& factors) {
    Statement factor_row = create_table(
        named("factor", arity), "(id INTEGER PRIMARY KEY" + repeated(", variable{0} INTEGER", arity) + ")", arity + 1);
    Statement entry_row =
        create_table(named("entry", arity),
                     fmt::format("(factor INTEGER{}, score REAL, PRIMARY KEY (factor{})) WITHOUT ROWID",
                                 repeated(", label{0} INTEGER", arity), repeated(", label{0}", arity)),
                     arity + 2);
    const auto bind = [](Statement& row, int factor, std::span<const int> numbers) {
      row.with(factor);
      for (int i = 0; i < std::ssize(numbers); ++i) row.bind(i + 2, std::int64_t{numbers[i]});
    };
    std::vector<int> labels(arity);
    std::vector<int> limits(arity);
    for (const int factor : factors) {
      bind(factor_row, factor, model_.scopes[factor]);
      factor_row.finish();
      for (size_t i = 0; i < arity; ++i) limits[i] = model_.cardinality[model_.scopes[factor][i]];
      for (const double score : model_.scores[factor]) {
        bind(entry_row, factor, labels);
        entry_row.bind(static_cast<int>(arity) + 2, score);
        entry_row.finish();
        next_combination(labels, limits);
      }
    }
  }

  std::string add_template(size_t arity) {
    std::string sql =
        fmt::format("CREATE TEMPLATE {0} WEIGHT 1 AS\n  SELECT e.score FROM {0} f JOIN {1} e ON e.factor = f.id",
                    named("factor", arity), named("entry", arity));
    for (size_t number = 1; number <= arity; ++number) {
      sql += fmt::format("\n  JOIN {1} v{0} ON v{0}.id = f.variable{0} AND v{0}.value = e.label{0}", number,
                         named("variable"));
    }
    database_.execute(sql);
    return named("factor", arity);
  }

  Database& database_;
  const std::string& name_;
  const Model& model_;
};

Result import_file(Database& database, const Import& request) {
  std::string evidence_path;
  if (const auto option = request.options.find("evidence"); option != request.options.end()) {
    if (!std::holds_alternative<std::string>(option->second)) fail("evidence takes the path of a file, in quotes");
    evidence_path = std::get<std::string>(option->second);
  }
  const Model model = read_model(request.path);
  const Evidence evidence = read_evidence(evidence_path, model);
  Importer(database, request.name, model).run(evidence);
  const std::int64_t variables = std::ssize(evidence);
  return {{"model", "variables", "known", "factors"},
          {{request.name, variables, variables - std::count(evidence.begin(), evidence.end(), unknown),
            std::int64_t{std::ssize(model.scopes)}}}};
}

}  // namespace
}  // namespace rsmap::uai

namespace rsmap {

Reader uai_reader() { return {{".uai", ".uai.gz"}, {"evidence"}, uai::import_file}; }

}  // namespace rsmap
