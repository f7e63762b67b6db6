#include "support/enumeration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace rsmap::test {
namespace {

struct Cell {
  std::string name;
  std::int64_t id;
  std::vector<Value> labels;
  std::vector<std::string> spellings;
  Statement update;
  size_t chosen = 0;
};

std::vector<Cell> unknown_cells(Database& database, const std::vector<KnownVariable>& variables) {
  std::vector<Cell> cells;
  for (const KnownVariable& variable : variables) {
    for (const auto& row :
         database.execute(fmt::format("SELECT id FROM {} WHERE {} IS NULL", variable.table, variable.column)).rows) {
      const std::int64_t id = std::get<std::int64_t>(row[0]);
      Cell cell{fmt::format("{}.{} {} ", variable.table, variable.column, id),
                id,
                {},
                {},
                database.prepare(fmt::format("UPDATE {} SET {} = ? WHERE id = ?", variable.table, variable.column))};
      Statement labels = database.prepare("SELECT * FROM (" + variable.labels + ") WHERE ?1 IS NOT NULL");
      for (labels.with(id); labels.step(); cell.spellings.push_back(labels.text(0)))
        cell.labels.push_back(labels.value(0));
      cells.push_back(std::move(cell));
    }
  }
  return cells;
}

template <class Visit>
void for_each_world(std::vector<Cell>& cells, size_t next, const Visit& visit) {
  if (next == cells.size()) return visit();
  Cell& cell = cells[next];
  for (cell.chosen = 0; cell.chosen < cell.labels.size(); ++cell.chosen) {
    cell.update.with(cell.labels[cell.chosen], cell.id).finish();
    for_each_world(cells, next + 1, visit);
  }
  cell.update.with(nullptr, cell.id).finish();
}

/// Calls visit(labels as JSON, feature, value) for each feature of the current row of a learned template.
template <class Visit>
void for_each_feature(const KnownTemplate& known, const Statement& row, const Visit& visit) {
  std::vector<std::string> labels;
  for (int column = 0; column < known.label_count; ++column) {
    if (row.is_null(column)) return;
    labels.push_back(std::holds_alternative<std::string>(row.value(column)) ? '"' + row.text(column) + '"'
                                                                            : row.text(column));
  }
  if (known.header.starts_with("SYMMETRIC")) std::sort(labels.begin(), labels.end());
  const std::string json = fmt::format("[{}]", fmt::join(labels, ","));
  visit(json, "bias", 1.0);
  const std::vector<std::string> names = row.columns();
  for (int column = known.label_count; column < std::ssize(names); ++column) {
    if (row.is_null(column)) {
      visit(json, names[column] + " IS NULL", 1.0);
    } else if (std::holds_alternative<std::string>(row.value(column))) {
      visit(json, names[column] + "=" + row.text(column), 1.0);
    } else {
      visit(json, names[column], row.real(column));
    }
  }
}

using WeightMap = std::map<std::tuple<std::string, std::string, std::string>, double>;

double score_of(const KnownTemplate& known, Statement& rows, WeightMap& weights) {
  double total = 0;
  for (rows.reset(); rows.step();) {
    if (known.is_learned()) {
      for_each_feature(known, rows, [&](const std::string& labels, const std::string& feature, double value) {
        total += weights[{known.name, labels, feature}] * value;
      });
    } else if (known.header.starts_with("HARD")) {
      total += rows.real(0) != 0 ? 0 : -HUGE_VAL;
    } else {
      const double weight = std::stod(known.header.substr(std::string_view("WEIGHT ").size()));
      for (int column = 0; column < std::ssize(rows.columns()); ++column) total += weight * rows.real(column);
    }
  }
  return total;
}

std::vector<Statement> prepare_all(Database& database, const std::vector<KnownTemplate>& templates) {
  std::vector<Statement> selects;
  selects.reserve(templates.size());
  for (const KnownTemplate& known : templates) selects.push_back(database.prepare(known.select));
  return selects;
}

}  // namespace

Enumeration::Enumeration(Database& database, const std::vector<KnownVariable>& variables,
                         const std::vector<KnownTemplate>& templates) {
  WeightMap weights;
  for (Statement row = database.prepare("SELECT template, labels, feature, value FROM rs_weight"); row.step();)
    weights[{row.text(0), row.text(1), row.text(2)}] = row.real(3);
  std::vector<Cell> cells = unknown_cells(database, variables);
  std::vector<Statement> selects = prepare_all(database, templates);
  std::map<std::string, long double> masses;
  long double total = 0;
  for_each_world(cells, 0, [&] {
    double score = 0;
    for (size_t i = 0; i < templates.size(); ++i) score += score_of(templates[i], selects[i], weights);
    if (score > -HUGE_VAL) scores.push_back(score);
    const long double mass = std::exp(static_cast<long double>(score));
    total += mass;
    for (const Cell& cell : cells) masses[cell.name + cell.spellings[cell.chosen]] += mass;
  });
  std::sort(scores.rbegin(), scores.rend());
  log_z = static_cast<double>(std::log(total));
  for (const auto& [name, mass] : masses) marginals[name] = static_cast<double>(mass / total);
}

void draw_weights(Database& database, const std::vector<KnownVariable>& variables,
                  const std::vector<KnownTemplate>& templates, unsigned seed) {
  std::vector<KnownTemplate> learned;
  std::copy_if(templates.begin(), templates.end(), std::back_inserter(learned),
               [](const KnownTemplate& known) { return known.is_learned(); });
  if (learned.empty()) return;
  WeightMap weights;
  std::vector<Cell> cells = unknown_cells(database, variables);
  std::vector<Statement> selects = prepare_all(database, learned);
  for_each_world(cells, 0, [&] {
    for (size_t i = 0; i < learned.size(); ++i) score_of(learned[i], selects[i], weights);
  });
  std::mt19937 random(seed);
  Statement insert = database.prepare("INSERT INTO rs_weight VALUES ('m', ?, ?, ?, ?)");
  for (const auto& entry : weights) {
    insert
        .with(std::get<0>(entry.first), std::get<1>(entry.first), std::get<2>(entry.first),
              static_cast<double>(random() % 2001) / 1000 - 1)
        .finish();
  }
}

std::map<std::string, double> read_beliefs(Database& database, const std::vector<KnownVariable>& variables) {
  std::map<std::string, double> beliefs;
  for (const KnownVariable& variable : variables) {
    Statement row =
        database.prepare(fmt::format("SELECT id, label, p FROM belief_{}_{}", variable.table, variable.column));
    while (row.step())
      beliefs[fmt::format("{}.{} {} {}", variable.table, variable.column, row.text(0), row.text(1))] = row.real(2);
  }
  return beliefs;
}

}  // namespace rsmap::test
