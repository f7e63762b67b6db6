#include "evaluate/report.hpp"

#include <fmt/core.h>

#include <array>

#include "sql/bulk_insert.hpp"
#include "sql/or_null.hpp"
#include "sql/quote.hpp"
#include "write/result_table.hpp"

namespace rsmap {
namespace {

struct ReportTable {
  std::string_view name;
  std::string_view columns;
};

constexpr std::array<ReportTable, 4> report_tables{{
    {"rs_score",
     "fold, variable TEXT, n INTEGER, accuracy REAL, log_loss REAL, macro_f1 REAL, brier REAL,\n"
     "  calibration_error REAL, rmse REAL, mae REAL, status TEXT, learn_status TEXT"},
    {"rs_label_score", "variable TEXT, label, n INTEGER, inferred INTEGER, precision REAL, recall REAL, f1 REAL"},
    {"rs_confusion", "variable TEXT, label, inferred, n INTEGER"},
    {"rs_calibration", "variable TEXT, bin INTEGER, n INTEGER, confidence REAL, accuracy REAL"},
}};

Value share(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? Value(static_cast<double>(part) / static_cast<double>(whole)) : nullptr;
}

}  // namespace

void forget_evaluation(const Connection& connection, const std::string& model) {
  for (const ReportTable& table : report_tables) {
    if (has_table(connection, table.name))
      connection.execute(fmt::format("DELETE FROM main.{} WHERE model = ?", table.name), {model});
  }
}

EvaluationReport::EvaluationReport(const Connection& connection, std::string model)
    : connection_(connection), model_(std::move(model)) {
  for (const ReportTable& table : report_tables) {
    connection.execute(
        fmt::format("CREATE TABLE IF NOT EXISTS main.{} (model TEXT COLLATE NOCASE, {})", table.name, table.columns));
  }
  forget_evaluation(connection, model_);
  result_.columns = connection.prepare("SELECT * FROM main.rs_score").columns();
  result_.columns.erase(result_.columns.begin());
}

void EvaluationReport::insert(std::string_view table, std::vector<Value> row) const {
  row.insert(row.begin(), model_);
  connection_.execute(fmt::format("INSERT INTO main.{} VALUES ({})", table, join(Names(row.size(), "?"))), row);
}

void EvaluationReport::add_scores(const Value& fold, const Variable& variable, size_t cells, const Measures& measures,
                                  const TrialStatus& status) {
  result_.rows.push_back({fold, variable.name(), static_cast<std::int64_t>(cells), or_null(measures.accuracy),
                          measures.log_loss, or_null(measures.macro_f1), or_null(measures.brier),
                          measures.calibration_error, or_null(measures.rmse), or_null(measures.mae), status.inference,
                          status.learning.empty() ? nullptr : Value(status.learning)});
  insert("rs_score", result_.rows.back());
}

void EvaluationReport::add_details(const Variable& variable, const Measures& measures) const {
  const std::string name = variable.name();
  for (const auto& [label, counts] : measures.labels) {
    insert("rs_label_score", {name, label, counts.truly, counts.guessed, share(counts.both, counts.guessed),
                              share(counts.both, counts.truly), counts.f1()});
  }
  for (const auto& [truth, guesses] : measures.confusion) {
    for (const auto& [guess, count] : guesses) insert("rs_confusion", {name, truth, guess, count});
  }
  for (const CalibrationBin& bin : measures.calibration)
    insert("rs_calibration", {name, std::int64_t{bin.bin}, bin.count, bin.confidence, bin.accuracy});
}

void EvaluationReport::list_cells(const VariablePlan& plan, std::span<const ScoredCell> cells) const {
  const Variable& variable = plan.variable;
  const Column& column = plan.table.columns[plan.column];
  Names columns{column.declared_as(column.name), readable_name(variable.certainty_column()) + " REAL",
                column.declared_as(column.name + "_true")};
  if (!plan.is_real()) columns.push_back(readable_name(column.name + "_true_p") + " REAL");
  // No primary key: each fold's steps number their rows afresh, so two folds can have a row with the same key.
  const ResultTable table(connection_, "evaluated_" + variable.table + "_" + variable.column, variable.name(),
                          fmt::format("({}, {})", key_definitions(plan.table), join(columns)));
  connection_.execute("DELETE FROM " + table.name);
  BulkInsert rows(connection_, table.name, plan.table.key.size() + columns.size());
  for (const ScoredCell& cell : cells) {
    for (const Value& part : cell.key) rows.add(Datum::of(part));
    rows.add(Datum::of(cell.guess));
    rows.add(Datum::of(cell.certainty));
    rows.add(Datum::of(cell.truth));
    if (!plan.is_real()) rows.add(Datum::of(cell.truth_p));
  }
  rows.finish();
}

}  // namespace rsmap
