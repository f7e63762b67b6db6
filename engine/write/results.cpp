#include "write/results.hpp"

#include <utility>

#include "sql/bulk_insert.hpp"
#include "sql/quote.hpp"
#include "write/result_table.hpp"
#include "write/snapshot.hpp"

namespace rsmap {
namespace {

/// Calls visit(variable, key) for each unknown cell, in key order.
template <class Visit>
void for_each_unknown(const Cells& cells, const CellColumn& column, const Visit& visit) {
  for (int row = 0; row < column.rows.size(); ++row) {
    if (cells.is_unknown(column, column.first + row)) visit(column.first + row, column.rows.key(row));
  }
}

/// SQLite inserts several times faster in key order, and the label is the key's last part.
std::vector<int> sorted_labels(const std::vector<Value>& labels) {
  std::vector<int> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return precedes(labels[a], labels[b]); });
  return order;
}

void write_beliefs(const Connection& connection, const CellColumn& column, const Answer& answer) {
  const Cells& cells = answer.cells;
  const Solution& solution = answer.solution;
  const VariablePlan& plan = *column.plan;
  const ResultTable beliefs(connection, belief_table_name(plan.variable), plan.variable.name(),
                            fmt::format("({}, label, p REAL, PRIMARY KEY ({}, label)) WITHOUT ROWID",
                                        key_definitions(plan.table), quote_names(plan.table.key_names())));
  beliefs.clear_scope(plan, answer.rows_to_replace(plan.table));
  if (!answer.lists_beliefs) return;
  BulkInsert insert(connection, beliefs.name, plan.table.key.size() + 2,
                    answer.among.empty() ? "" : "ON CONFLICT DO UPDATE SET p = excluded.p");
  const LabelSet* set = nullptr;
  std::vector<int> order;
  for_each_unknown(cells, column, [&](int variable, const std::vector<Datum>& key) {
    if (std::exchange(set, &cells.labels(variable)) != &cells.labels(variable)) order = sorted_labels(set->labels);
    for (const int label : order) {
      for (const Datum& part : key) insert.add(part);
      insert.add(Datum::of(set->labels[label]));
      insert.add(Datum::of(solution.probabilities[solution.first_label[variable] + label]));
    }
  });
  insert.finish();
}

void write_worlds(const Connection& connection, const CellColumn& column, const Answer& answer) {
  const Cells& cells = answer.cells;
  const std::vector<World>& worlds = answer.solution.worlds;
  const VariablePlan& plan = *column.plan;
  const ResultTable table(connection, world_table_name(plan.variable), plan.variable.name(),
                          fmt::format("(rank INT, {}, label, PRIMARY KEY (rank, {})) WITHOUT ROWID",
                                      key_definitions(plan.table), quote_names(plan.table.key_names())));
  table.clear_scope(plan, answer.rows_to_replace(plan.table));
  BulkInsert insert(connection, table.name, plan.table.key.size() + 2);
  for (std::int64_t rank = 0; answer.lists_worlds && rank < std::ssize(worlds); ++rank) {
    for_each_unknown(cells, column, [&](int variable, const std::vector<Datum>& key) {
      insert.add(Datum::of(rank + 1));
      for (const Datum& part : key) insert.add(part);
      insert.add(plan.is_real() ? Datum::of(answer.reals.worlds[rank][variable])
                                : Datum::of(cells.labels(variable).labels[worlds[rank].labels[variable]]));
    });
  }
  insert.finish();
}

}  // namespace

void write_results(const Catalog& catalog, const std::vector<const CellColumn*>& columns, const Answer& answer) {
  std::map<std::string, std::vector<const CellColumn*>> by_table;
  for (const CellColumn* column : columns) {
    if (!column->plan->is_real()) write_beliefs(catalog.connection(), *column, answer);
    write_worlds(catalog.connection(), *column, answer);
    by_table[column->plan->table.name].push_back(column);
  }
  for (const auto& entry : by_table) write_snapshot(catalog, entry.second, answer);
}

}  // namespace rsmap
