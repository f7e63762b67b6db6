#pragma once

#include <functional>
#include <map>
#include <rsmap/script.hpp>

#include "catalog/catalog.hpp"
#include "formula/formula.hpp"
#include "network/backend_choice.hpp"

// A plan is a model with every name resolved and every refusal made. It says what to ask SQLite, and what is left to
// work out for each label.
namespace rsmap {

/// A variable of one source in a template: each row of the query puts one cell there.
struct Slot {
  /// A position in the catalog; or -1 if the slot holds the value of an aggregate instead.
  int variable;
  /// The columns of the query that hold the row's key.
  std::vector<int> key;
  /// If the slot is joined through its candidates, the column that says which of them this row is about.
  int candidate = -1;
  /// A position in Members::aggregates, or -1.
  int aggregate = -1;
};

struct Aggregate {
  /// `any` is whether the count is positive.
  enum class Function { count, sum, total, avg, min, max, variance, any };

  Function function;
  Formula value;
  Formula filter;
  /// For min and max.
  Comparing ordering;
};

/// The rows inside the groups of a branch that aggregates over variables. They have slots of their own.
struct Members {
  std::vector<Slot> slots;
  std::vector<Formula> gates;
  std::vector<Aggregate> aggregates;
  /// The column that numbers the groups from 1; without GROUP BY it is -1, and even no rows make a group.
  int group = -1;
  /// The columns that stand outside any aggregate, and so must be the same throughout a group.
  std::vector<int> bare_columns;
};

/// A select item that is not a label.
struct Item {
  std::string name;
  /// A view into the template's definition.
  std::string_view text;
  /// Whether the name is an alias or a column's, rather than the text.
  bool named = false;
  Formula value;
  /// For feature(name, value).
  std::optional<Formula> name_from_data;
  /// Whether it depends on variables.
  bool varies = false;
};

/// One SELECT of a template; UNION ALL joins several.
struct Branch {
  /// The query over keys and observed values. Its columns are the formulas' inputs.
  std::string sql;
  /// What each column is, in the user's words; empty for those that the engine added.
  Names columns;
  /// The stored table behind each name in FROM.
  std::map<std::string, std::string> tables;
  std::vector<Slot> slots;
  /// The slots that are labels.
  std::vector<int> labels;
  /// Formulas of variables and keys alone, so their values repeat from row to row and are tabulated once.
  std::vector<Formula> atoms;
  std::vector<int> keys;
  /// Conditions of variables and keys alone.
  std::vector<Formula> tabulated_gates;
  /// The other conditions, and the items, are formulas of atoms and inputs.
  std::vector<Formula> gates;
  std::vector<Item> items;
  /// A column that is true if a group holds more than one row of some slot, or -1.
  int ambiguous_group = -1;

  /// With either of these there are no atoms, and gates and items read slots directly.
  std::optional<Members> members;
  bool has_reals = false;

  /// Its own and its members'.
  [[nodiscard]] std::vector<Slot> variable_slots() const;
};

struct TemplatePlan {
  enum class Scoring { learned, weighted, hard };

  std::string name;
  /// Shared, so that views into it survive a move.
  std::shared_ptr<const std::string> definition;
  Scoring scoring = Scoring::learned;
  double weight = 1;
  bool symmetric = false;
  BackendChoice backend;
  /// The domain of each label.
  std::vector<std::vector<Value>> label_domains;
  std::vector<Branch> branches;

  /// The definition, for pointing at a mistake in it.
  [[nodiscard]] Script script() const { return {*definition, "template " + name}; }
};

struct VariablePlan {
  /// The position in the catalog.
  int index;
  Variable variable;
  Table table;
  int column;
  /// Empty for a variable with candidates.
  std::vector<Value> labels;
  /// Conditions on a row of the table: whether it is in scope, and whether its cell is hidden. Either may be empty.
  std::string in_scope;
  std::string hidden;
  /// An expression for a row's packed candidates, or for where a REAL variable starts.
  std::string per_row;
  /// The temporary table that must list the candidates, if a template joins through them.
  std::string candidate_table;

  [[nodiscard]] bool is_real() const { return variable.type == Variable::Type::real; }
  /// "FROM table WHERE scope"
  [[nodiscard]] std::string rows_in_scope() const;
};

/// One statement of a step.
struct InsertPlan {
  std::string step;
  Table table;
  std::string sql;
  /// A condition on the table's rows, or empty.
  std::string in_scope;
};

/// A model, or one of its stages.
struct ModelPlan {
  std::string name;
  /// They run before the stage is unrolled.
  std::vector<InsertPlan> inserts;
  std::vector<TemplatePlan> templates;
  std::vector<VariablePlan> variables;
};

/// The name of the temporary table that lists a variable's candidates: rs_key0, rs_key1, ..., rs_label, rs_position.
std::string candidate_table_name(const Table& table, const Column& column);

}  // namespace rsmap
