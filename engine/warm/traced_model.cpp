#include "warm/traced_model.hpp"

#include "warm/row_by_row.hpp"

namespace rsmap {

TracedModel::TracedModel(const Connection& connection, const Node& statement, ModelPlan plan) : plan_(std::move(plan)) {
  require_row_by_row(connection, statement, plan_);
  for (const VariablePlan& variable : plan_.variables)
    column_tables_.push_back(position_of_table(connection, variable.table, tables_));
  for (TemplatePlan& planned : plan_.templates) {
    std::vector<TracedBranch>& traced = branches_.emplace_back();
    for (Branch& branch : planned.branches) traced.emplace_back(connection, planned.name, branch, tables_);
  }
}

CliqueObserver TracedModel::observer(Origins& origins, double most_bytes) const {
  return [this, &origins, most_bytes](size_t in_template, size_t branch, std::span<const Datum> row) {
    if (static_cast<double>(origins.bytes()) > most_bytes) return;
    const TracedBranch& traced = branches_[in_template][branch];
    origins.branches.push_back(&traced);
    for (const size_t column : traced.origin_columns()) origins.rowids.push(row[column].integer);
    origins.rowids.close();
  };
}

ModelPlan TracedModel::plan_changes(const Connection& connection, const RowSets& changed, size_t most) const {
  RowSets involved = changed;
  std::vector<TemplatePlan> templates = plan_.templates;
  for (size_t index = 0; index < templates.size(); ++index) {
    for (size_t branch = 0; branch < branches_[index].size(); ++branch) {
      const TracedBranch& traced = branches_[index][branch];
      const std::set<Origin> origins = traced.involving(connection, changed, most);
      for (const Origin& origin : origins) {
        for (size_t part = 0; part < origin.size(); ++part) involved[traced.origin_tables()[part]].add(origin[part]);
      }
      templates[index].branches[branch].sql = traced.query(origins);
    }
  }
  ModelPlan part = plan_cells(involved);
  part.templates = std::move(templates);
  return part;
}

ModelPlan TracedModel::plan_cells(const RowSets& rows) const {
  ModelPlan part{.name = plan_.name, .variables = plan_.variables};
  for (size_t column = 0; column < part.variables.size(); ++column) {
    std::string& in_scope = part.variables[column].in_scope;
    in_scope = fmt::format("{} AND {}", rows[table_of(column)].holds("_rowid_"), in_scope.empty() ? "1" : in_scope);
  }
  return part;
}

}  // namespace rsmap
