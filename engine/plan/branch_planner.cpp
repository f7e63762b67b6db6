#include "plan/branch_planner.hpp"

#include <algorithm>

#include "plan/atoms.hpp"
#include "plan/lowering.hpp"
#include "sql/quote.hpp"

namespace rsmap {
namespace {

using Scoring = TemplatePlan::Scoring;

/// The first node that satisfies `test`, not looking into subqueries.
template <class Test>
const Node* find_within(const Node& node, const Test& test) {
  if (test(node)) return &node;
  for (const Node& child : node.children) {
    if (const Node* found = child.kind == Kind::select ? nullptr : find_within(child, test)) return found;
  }
  return nullptr;
}

class BranchPlanner {
 public:
  BranchPlanner(Resolver& resolver, Node& core, Frame& with, Scoring scoring)
      : resolver_(resolver),
        core_(core),
        frame_(resolver.core(core, with)),
        scoring_(scoring),
        lowering_(resolver, branch_) {}

  Branch plan() {
    refuse_misplaced_variables();
    take_conditions();
    for (const SelectItem& item : frame_.items) classify(item);
    for (Node* condition : row_conditions_) join_through_candidates(*condition);
    for (const Node* condition : row_conditions_) place(*condition, where_);
    for (const Node* condition : group_conditions_) place(*condition, having_);
    for (const SelectItem& item : frame_.items) lower_item(item);
    if (is_grouped()) check_groups();
    if (branch_.slots.empty()) name_rows();
    tabulate_atoms(branch_);
    branch_.sql = query();
    return std::move(branch_);
  }

 private:
  const Node* first_aggregate(const Node& node) {
    return find_within(node, [&](const Node& part) { return resolver_.is_aggregate(part); });
  }
  bool is_grouped() { return core_.find(Kind::group_by) || first_aggregate(core_); }

  void refuse_misplaced_variables() {
    resolver_.refuse_hidden_variables(core_);
    for (const SelectItem& item : frame_.items) resolver_.refuse_hidden_variables(*item.expression);
    for (const Node* on : frame_.outer_conditions) resolver_.refuse_variables(*on, "in the ON of an outer join");
    if (const Node* group = core_.find(Kind::group_by))
      resolver_.refuse_variables(*group, "in GROUP BY, which takes observed columns");
    if (const Node* windows = core_.find(Kind::windows)) resolver_.refuse_variables(*windows, "in a window");
  }

  /// Takes every conjunct that reads a variable out of its clause.
  void take_conditions() {
    const auto take = [&](Node& clause, std::vector<Node*>& taken) {
      Names observed;
      for (Node* conjunct : conjuncts(clause.children[0])) {
        if (resolver_.first_variable(*conjunct)) {
          taken.push_back(conjunct);
        } else {
          observed.push_back("(" + conjunct->sql() + ")");
        }
      }
      return observed;
    };
    for (Node* on : frame_.inner_conditions) {
      const Names observed = take(*on, row_conditions_);
      on->replacement = observed.empty() ? "" : "ON " + join(observed, " AND ");
    }
    if (Node* where = core_.find(Kind::where)) where_ = take(*where, row_conditions_);
    if (Node* having = core_.find(Kind::having)) having_ = take(*having, group_conditions_);

    if (find_within(core_, [](const Node& node) { return node.kind == Kind::over; })) {
      for (const auto& conditions : {row_conditions_, group_conditions_}) {
        for (const Node* condition : conditions)
          resolver_.refuse_variables(*condition, "in a condition on the rows of a window");
      }
    }
    if (is_grouped() && !row_conditions_.empty())
      resolver_.refuse_variables(*row_conditions_[0], "in a condition on the rows of an aggregate");
  }

  const Variable& declared(const Binding& variable) const {
    return resolver_.catalog().variables()[variable.field->variable];
  }

  void classify(const SelectItem& item) {
    const Binding* variable = lowering_.bare_variable(*item.expression);
    if (!variable) return;
    if (scoring_ == Scoring::learned) {
      if (declared(*variable).type == Variable::Type::candidates) {
        fail_at(item.expression->text, "{} has candidates, so it cannot be a label; use it in a condition",
                declared(*variable).name());
      }
      branch_.labels.push_back(lowering_.slot(*variable));
      label_items_.push_back(&item);
      return;
    }
    for (const Value& label : resolver_.catalog().labels(declared(*variable))) {
      if (!std::holds_alternative<std::string>(label)) continue;
      fail_at(item.expression->text, "a WEIGHT or HARD template needs a number here, such as {} = {}",
              item.expression->text, literal(label));
    }
  }

  /// Without this, `link = other.id` would leave a cross join. Each row comes to be about one candidate, whose label
  /// is an observed value that SQLite can look up.
  void join_through_candidates(const Node& condition) {
    const Node& equality = unbracketed(condition);
    if (equality.kind != Kind::predicate || (equality.words != "=" && equality.words != "==")) return;
    for (const Node& side : equality.children) {
      const Binding* link = lowering_.bare_variable(side);
      if (!link || declared(*link).type != Variable::Type::candidates) continue;
      const Table& table = *link->source->table;
      const int slot = lowering_.slot(*link);
      const std::string alias = fmt::format("rs_candidate{}", slot);
      joins_ += fmt::format(", temp.{} AS {}",
                            candidate_table_name(table, table.columns[table.find(link->field->name)]), alias);
      for (size_t i = 0; i < table.key.size(); ++i) {
        where_.push_back(fmt::format("{}.rs_key{} = {}", alias, i, link->source->sql(table.key_names()[i])));
      }
      const int position = lowering_.column(alias + ".rs_position");
      branch_.slots[slot].candidate = position;
      replace_variable(core_, link->field, alias + ".rs_label");
      for (const SelectItem& item : frame_.items) replace_variable(*item.expression, link->field, alias + ".rs_label");
    }
  }

  void replace_variable(Node& node, const Field* field, const std::string& sql) {
    const Binding* column = resolver_.binding(node);
    if (column && column->field == field) node.replacement = sql;
    for (Node& child : node.children) replace_variable(child, field, sql);
  }

  void place(const Node& condition, Names& observed) {
    if (resolver_.first_variable(condition)) {
      branch_.gates.push_back(lowering_.lower(condition));
    } else {
      observed.push_back("(" + condition.sql() + ")");
    }
  }

  void lower_item(const SelectItem& selected) {
    if (std::find(label_items_.begin(), label_items_.end(), &selected) != label_items_.end()) return;
    const Node& expression = unbracketed(*selected.expression);
    Item item{.name = selected.name,
              .text = selected.expression->text,
              .named = selected.named,
              .varies = resolver_.first_variable(expression) != nullptr,
              .aggregates = first_aggregate(expression) != nullptr};
    if (scoring_ == Scoring::learned && expression.kind == Kind::call && same_name(expression.content(), "feature")) {
      item.name_from_data = lowering_.lower(*arguments(expression).at(0));
      item.value = lowering_.lower(*arguments(expression).at(1));
    } else {
      const auto is_feature = [](const Node& node) {
        return node.kind == Kind::call && same_name(node.content(), "feature");
      };
      if (const Node* misplaced = find_within(expression, is_feature)) {
        fail_at(misplaced->text, "feature() must be a whole select item of a learned template");
      }
      item.value = lowering_.lower(expression);
    }
    branch_.items.push_back(std::move(item));
  }

  /// SQLite fills a group's bare column from any of its rows, so a slot must have only one.
  void check_groups() {
    Names tests;
    for (const Slot& slot : branch_.slots) {
      for (const int key : slot.key) tests.push_back(fmt::format("count(DISTINCT {}) > 1", lowering_.columns()[key]));
    }
    if (!tests.empty()) branch_.ambiguous_group = lowering_.column(join(tests, " OR "));
  }

  /// With no variable to name a row by in a message, the first table's key has to serve.
  void name_rows() {
    if (frame_.sources.empty() || !frame_.sources[0].table) return;
    const Source& source = frame_.sources[0];
    for (const std::string& key : source.table->key_names()) {
      lowering_.column(source.sql(key), source.table->name + "." + key);
    }
  }

  std::string query() {
    std::string sql = "SELECT " + (lowering_.columns().empty() ? "1" : join(lowering_.columns()));
    if (const Node* sources = core_.find(Kind::sources)) sql += " FROM " + sources->sql() + joins_;
    if (!where_.empty()) sql += " WHERE " + join(where_, " AND ");
    if (const Node* group = core_.find(Kind::group_by)) sql += " " + group->sql();
    if (!having_.empty()) sql += " HAVING " + join(having_, " AND ");
    if (const Node* windows = core_.find(Kind::windows)) sql += " " + windows->sql();
    return sql;
  }

  Resolver& resolver_;
  Node& core_;
  Frame& frame_;
  Scoring scoring_;
  Branch branch_;
  Lowering lowering_;
  std::vector<Node*> row_conditions_;
  std::vector<Node*> group_conditions_;
  std::vector<const SelectItem*> label_items_;
  Names where_;
  Names having_;
  std::string joins_;
};

}  // namespace

Branch plan_branch(Resolver& resolver, Node& core, Frame& with, Scoring scoring) {
  return BranchPlanner(resolver, core, with, scoring).plan();
}

}  // namespace rsmap
