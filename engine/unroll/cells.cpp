#include "unroll/cells.hpp"

#include <algorithm>
#include <cmath>

#include "sql/quote.hpp"

namespace rsmap {

Cells::Cells(const Connection& connection, const ModelPlan& model, Evaluator& evaluator) : evaluator_(evaluator) {
  columns_.reserve(model.variables.size());
  for (const VariablePlan& plan : model.variables) {
    columns_.push_back({&plan, static_cast<int>(plan.is_real() ? real_evidence_.size() : evidence_.size()),
                        RowIndex(plan.table.key_is_rowid)});
    read(connection, columns_.back());
    if (!plan.candidate_table.empty()) list_candidates(connection, columns_.back());
  }
}

void Cells::read(const Connection& connection, CellColumn& column) {
  const VariablePlan& plan = *column.plan;
  const int width = static_cast<int>(plan.table.key.size());
  const std::string keys = quote_names(plan.table.key_names());
  const std::string hidden = plan.hidden.empty() ? "" : ", (" + plan.hidden + ") IS TRUE";
  const std::string per_row = plan.per_row.empty() ? "" : ", " + plan.per_row;
  Query query =
      connection.prepare(fmt::format("SELECT {0}, {1}{2}{3} {4} ORDER BY {0}", keys, quote_name(plan.variable.column),
                                     hidden, per_row, plan.rows_in_scope()));
  const int domain = plan.labels.empty() ? -1 : add_label_set(plan.labels, plan);
  TextMap<int> candidate_sets;
  std::vector<Datum> key(width);
  while (query.step()) {
    for (int i = 0; i < width; ++i) {
      key[i] = Datum::of(query.raw(i));
      if (key[i].is_null())
        fail("{} has a row whose key column {} is NULL", plan.table.name, plan.table.key_names()[i]);
    }
    column.rows.add(key);
    const Datum cell = Datum::of(query.raw(width));
    const bool is_hidden = !hidden.empty() && query.integer(width + 1) != 0;
    const Datum own = per_row.empty() ? Datum{} : Datum::of(query.raw(width + (hidden.empty() ? 1 : 2)));
    if (is_hidden && !cell.is_null())
      column.hidden.emplace_hint(column.hidden.end(), column.first + column.rows.size() - 1, cell.value());
    if (plan.is_real()) {
      add_real(column, cell, own, is_hidden);
      continue;
    }
    const int variable = static_cast<int>(evidence_.size());
    if (domain >= 0) {
      label_set_of_.push_back(domain);
    } else {
      const std::string_view packed = own.bytes();
      auto found = candidate_sets.find(packed);
      if (found == candidate_sets.end())
        found = candidate_sets.emplace(packed, add_candidates(packed, plan, variable)).first;
      label_set_of_.push_back(found->second);
    }
    const int label = cell.is_null() ? unknown : known_label(cell, plan, variable);
    evidence_.push_back(is_hidden ? unknown : label);
  }
  column.rows.finish();
}

void Cells::add_real(const CellColumn& column, const Datum& cell, const Datum& start, bool hidden) {
  const auto number = [&](const Datum& value, std::string_view what) {
    if (value.is_null()) return std::numeric_limits<double>::quiet_NaN();
    if (value.is_number() && std::isfinite(value.number())) return value.number();
    fail("{} has {}{} = {}, which is not a finite number", column.describe(column.first + column.rows.size() - 1), what,
         column.plan->variable.column, literal(value.value()));
  };
  const double known = number(cell, "");
  real_evidence_.push_back(hidden ? number({}, "") : known);
  real_start_.push_back(number(start, "a START for "));
}

int Cells::add_label_set(std::vector<Value> labels, const VariablePlan& plan) {
  const Column& column = plan.table.columns[plan.column];
  LabelSet& set = label_sets_.emplace_back(LabelSet{std::move(labels)});
  for (const Value& label : set.labels) {
    set.stored.push_back(evaluator_.stored(Datum::of(label), column.comparing.affinity));
    std::string packed;
    set.stored.back().pack(packed);
    if (!set.position_of_packed.emplace(packed, set.stored.size() - 1).second) {
      fail("the {} column {} cannot tell the label {} from an earlier one", column.type, plan.variable.name(),
           literal(label));
    }
  }
  return static_cast<int>(label_sets_.size() - 1);
}

int Cells::add_candidates(std::string_view packed, const VariablePlan& plan, int variable) {
  std::vector<Value> labels;
  for (const Datum& candidate : unpack(packed)) {
    if (candidate.is_null()) fail("a candidate for {} of {} is NULL", plan.variable.column, describe(variable));
    labels.push_back(evaluator_.stored(candidate, plan.table.columns[plan.column].comparing.affinity).value());
  }
  if (labels.empty()) fail("there is no candidate for {} of {}", plan.variable.column, describe(variable));
  std::sort(labels.begin(), labels.end(), precedes);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  return add_label_set(std::move(labels), plan);
}

int Cells::known_label(const Datum& cell, const VariablePlan& plan, int variable) {
  const LabelSet& set = labels(variable);
  std::string packed;
  cell.pack(packed);
  if (const auto found = set.position_of_packed.find(packed); found != set.position_of_packed.end())
    return found->second;

  const Comparing& column = plan.table.columns[plan.column].comparing;
  Names valid;
  for (size_t label = 0; label < set.stored.size(); ++label) {
    if (evaluator_.compare(cell, set.stored[label], comparison_of(column, column)) == 0) return static_cast<int>(label);
    valid.push_back(unquote(literal(set.labels[label])));
  }
  const std::string shown = literal(cell.value());
  fail("{} has {} = {}, which is not one of its {}{}", describe(variable), plan.variable.column, shown,
       plan.labels.empty() ? "candidates" : "labels",
       shown == "''" ? "; an unknown cell is NULL" : did_you_mean(unquote(shown), valid));
}

void Cells::list_candidates(const Connection& connection, const CellColumn& column) const {
  const Table& table = column.plan->table;
  const std::string& name = column.plan->candidate_table;
  Names keys;
  Names definitions;
  for (const int key : table.key) {
    keys.push_back(fmt::format("rs_key{}", keys.size()));
    definitions.push_back(table.columns[key].declared_as(keys.back()));
  }
  // Emptied rather than dropped, since SQLite drops no table while the application has a query under way.
  connection.execute(fmt::format(
      "CREATE TEMP TABLE IF NOT EXISTS {} ({}, {}, rs_position, PRIMARY KEY ({}, rs_position)) WITHOUT ROWID", name,
      join(definitions), table.columns[column.plan->column].declared_as("rs_label"), join(keys)));
  connection.execute(fmt::format("CREATE INDEX IF NOT EXISTS temp.{0}_label ON {0} (rs_label)", name));
  connection.execute("DELETE FROM temp." + name);
  Query insert =
      connection.prepare(fmt::format("INSERT INTO temp.{} VALUES ({})", name, join(Names(keys.size() + 2, "?"))));
  for (int row = 0; row < column.rows.size(); ++row) {
    int parameter = 0;
    for (const Datum& part : column.rows.key(row)) bind(insert, ++parameter, part);
    std::int64_t position = 0;
    for (const Datum& label : labels(column.first + row).stored) {
      bind(insert, parameter + 1, label);
      bind(insert, parameter + 2, Datum::of(position++));
      insert.run();
    }
  }
}

const CellColumn& Cells::column(int catalog_index) const {
  return *std::find_if(columns_.begin(), columns_.end(),
                       [&](const CellColumn& column) { return column.plan->index == catalog_index; });
}

std::vector<int> Cells::cardinalities() const {
  std::vector<int> result;
  result.reserve(label_set_of_.size());
  for (const int set : label_set_of_) result.push_back(static_cast<int>(label_sets_[set].labels.size()));
  return result;
}

int Cells::unknown_count(const CellColumn& column) const {
  int count = 0;
  for (int row = 0; row < column.rows.size(); ++row) count += is_unknown(column, column.first + row) ? 1 : 0;
  return count;
}

const CellColumn& Cells::column_of(int variable, bool real) const {
  return *std::find_if(columns_.rbegin(), columns_.rend(), [&](const CellColumn& column) {
    return column.first <= variable && column.plan->is_real() == real;
  });
}

std::string CellColumn::describe(int variable) const {
  Names parts = plan->table.key_names();
  const std::vector<Datum> key = rows.key(variable - first);
  for (size_t i = 0; i < parts.size(); ++i) parts[i] += " = " + literal(key[i].value());
  return fmt::format("{} ({})", plan->table.name, join(parts));
}

std::string Cells::describe(std::span<const int> variables) const {
  constexpr size_t most_shown = 6;
  Names rows;
  for (const int variable : variables.first(std::min(variables.size(), most_shown))) {
    if (std::string row = describe(variable); find_name(rows, row) < 0) rows.push_back(std::move(row));
  }
  return join(rows) + (variables.size() > most_shown ? ", ..." : "");
}

}  // namespace rsmap
