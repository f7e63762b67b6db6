#include "plan/branch_planner.hpp"

#include <algorithm>

#include "plan/atoms.hpp"
#include "plan/lowering.hpp"
#include "sql/quote.hpp"

namespace rsmap {
namespace {

using Op = Formula::Op;
using Scoring = TemplatePlan::Scoring;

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
    if (aggregates_variables()) branch_.members.emplace();
    refuse_uncertain_windows();
    for (const SelectItem& item : frame_.items) classify(item);

    lowering_.set_within_group(true);
    for (Node* condition : row_conditions_) join_through_candidates(*condition);
    for (const Node* condition : row_conditions_) place(*condition, where_, row_gates());
    lowering_.set_within_group(false);
    if (Node* having = core_.find(Kind::having)) {
      for (const Node* condition : conjuncts(having->children[0])) place_group_condition(*condition);
    }
    for (const SelectItem& item : frame_.items) lower_item(item);

    if (branch_.members || branch_.has_reals) gate_on_candidates();
    if (branch_.members) number_groups(*branch_.members);
    if (is_grouped() && !branch_.members) check_groups();
    if (!branch_.members && branch_.slots.empty()) name_rows();
    if (!branch_.members && !branch_.has_reals) tabulate_atoms(branch_);
    branch_.sql = query();
    for (const Source& source : frame_.sources) {
      if (source.table) branch_.tables[source.alias] = branch_.tables[source.table->name] = source.table->name;
    }
    return std::move(branch_);
  }

 private:
  bool is_grouped() { return core_.find(Kind::group_by) || resolver_.first_aggregate(core_); }
  bool aggregates_variables() {
    const auto over_variables = [&](const Node& node) {
      return resolver_.is_aggregate(node) && resolver_.first_variable(node);
    };
    return is_grouped() && (!row_conditions_.empty() || find_within(core_, over_variables));
  }
  std::vector<Formula>& row_gates() { return branch_.members ? branch_.members->gates : branch_.gates; }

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
    const auto take = [&](Node& clause) {
      Names observed;
      for (Node* conjunct : conjuncts(clause.children[0])) {
        if (resolver_.first_variable(*conjunct)) {
          row_conditions_.push_back(conjunct);
        } else {
          observed.push_back("(" + conjunct->sql() + ")");
        }
      }
      return observed;
    };
    for (Node* on : frame_.inner_conditions) {
      const Names observed = take(*on);
      on->replacement = observed.empty() ? "" : "ON " + join(observed, " AND ");
    }
    if (Node* where = core_.find(Kind::where)) where_ = take(*where);
  }

  /// A window sees other rows, so they must all be there in every world.
  void refuse_uncertain_windows() {
    const Node* window = find_within(core_, [](const Node& node) { return node.kind == Kind::over; });
    if (!window) return;
    constexpr std::string_view place = "in a condition on the rows of a window";
    for (const Node* condition : row_conditions_) resolver_.refuse_variables(*condition, place);
    if (const Node* having = core_.find(Kind::having)) resolver_.refuse_variables(*having, place);
    if (branch_.members) fail_at(window->text, "a window cannot stand beside an aggregate over variables");
  }

  const Variable& declared(const Binding& variable) const {
    return resolver_.catalog().variables()[variable.field->variable];
  }

  void classify(const SelectItem& item) {
    const Binding* variable = lowering_.bare_variable(*item.expression);
    if (!variable || declared(*variable).type == Variable::Type::real) return;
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
      lowering_.slots()[slot].candidate = position;
      replace_variable(core_, link->field, alias + ".rs_label");
      for (const SelectItem& item : frame_.items) replace_variable(*item.expression, link->field, alias + ".rs_label");
    }
  }

  void replace_variable(Node& node, const Field* field, const std::string& sql) {
    const Binding* column = resolver_.binding(node);
    if (column && column->field == field) node.replacement = sql;
    for (Node& child : node.children) replace_variable(child, field, sql);
  }

  /// Only tables of labels know that a slot offers one candidate; elsewhere it takes a gate to say so.
  void gate_on_candidates() {
    const std::vector<Slot>& slots = branch_.members ? branch_.members->slots : branch_.slots;
    for (int slot = 0; slot < std::ssize(slots); ++slot) {
      if (slots[slot].candidate < 0) continue;
      const int label = lowering_.column(fmt::format("rs_candidate{}.rs_label", slot));
      row_gates().push_back({Op::is, 0, {Formula{Op::variable, slot}, Formula{Op::input, label}}});
    }
  }

  void place(const Node& condition, Names& observed, std::vector<Formula>& gates) {
    if (lowering_.varies(condition)) {
      gates.push_back(lowering_.lower(condition));
    } else {
      observed.push_back("(" + condition.sql() + ")");
    }
  }

  void place_group_condition(const Node& condition) {
    if (!branch_.members) return place(condition, having_, branch_.gates);
    branch_.gates.push_back(lowering_.lower(condition));
  }

  /// SQLite hands over the members one by one, and says which belong together as GROUP BY would.
  void number_groups(Members& members) {
    const Node* group = core_.find(Kind::group_by);
    if (!group) return;
    Names terms;
    for (const Node& term : group->children) terms.push_back(term.sql());
    members.group = lowering_.column("dense_rank() OVER (ORDER BY " + join(terms) + ")");
    for (const Node& term : group->children) std::erase(members.bare_columns, lowering_.column(term.sql(), term.text));
    if (members.gates.empty()) return;
    // A group none of whose rows exists does not exist either.
    const Formula one = Formula::of(std::int64_t{1});
    branch_.gates.insert(branch_.gates.begin(), lowering_.add_aggregate({Aggregate::Function::any, one, one}));
  }

  /// Makes an item 0 where it is NULL because one of its aggregates is.
  Formula zero_if_empty(const Formula& value, const Node& expression) {
    Formula any_empty{Op::disjunction};
    find_within(expression, [&](const Node& node) {
      if (resolver_.is_aggregate(node)) any_empty.arguments.push_back({Op::is, 0, {lowering_.lower(node), Formula{}}});
      return false;
    });
    if (any_empty.arguments.empty()) return value;
    return {Op::choice, 0, {any_empty, Formula{Op::coalesce, 0, {value, Formula::of(std::int64_t{0})}}, value}};
  }

  void lower_item(const SelectItem& selected) {
    if (std::find(label_items_.begin(), label_items_.end(), &selected) != label_items_.end()) return;
    const Node& expression = unbracketed(*selected.expression);
    Item item{.name = selected.name,
              .text = selected.expression->text,
              .named = selected.named,
              .varies = lowering_.varies(expression)};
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
      if (scoring_ == Scoring::weighted) item.value = zero_if_empty(item.value, expression);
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
    if (const Node* group = core_.find(Kind::group_by); group && !branch_.members) sql += " " + group->sql();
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
