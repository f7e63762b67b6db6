#pragma once

#include <optional>

#include "parse/node.hpp"
#include "sql/connection.hpp"

namespace rsmap {

struct Domain {
  std::string name;
  std::vector<Value> labels;
};

/// A column whose cells are random variables.
struct Variable {
  enum class Type { domain, boolean, candidates, real };

  std::string table;
  std::string column;
  Type type{};
  /// The domain's name, the SELECT of candidates, or a REAL variable's START.
  std::string definition;

  /// "table.column"
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string create_statement() const;
  /// The column of inferred_t that says how certain a cell is.
  [[nodiscard]] std::string certainty_column() const { return column + (type == Type::real ? "_sd" : "_p"); }
  bool operator==(const Variable&) const = default;
};

/// A template, step or model, kept as the user wrote it.
struct Definition {
  std::string name;
  std::string sql;
};

/// The definitions in a database's rs_* tables. Reading needs no tables; the first write creates them.
class Catalog {
 public:
  /// Kinds of Definition, which are also the words for them in messages.
  static constexpr std::string_view templates = "template";
  static constexpr std::string_view steps = "step";
  static constexpr std::string_view models = "model";

  explicit Catalog(const Connection& connection);

  [[nodiscard]] const Connection& connection() const { return connection_; }
  /// Changes whenever a table, view or function may have.
  [[nodiscard]] std::uint64_t schema_generation() const { return schema_generation_; }
  void create_tables();

  [[nodiscard]] Names domain_names() const;
  [[nodiscard]] std::optional<Domain> find_domain(std::string_view name) const;
  /// Throws a Mistake at `where` if there is none.
  [[nodiscard]] Domain domain(std::string_view name, std::string_view where = {}) const;
  void store(const Domain& domain);
  void erase_domain(std::string_view name);

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  /// The position in variables(), or -1.
  [[nodiscard]] int find_variable(std::string_view table, std::string_view column) const;
  /// The same for a node whose first two children name it; a Mistake if there is none.
  [[nodiscard]] int variable_named_by(const Node& node) const;
  /// Empty for a REAL variable, or one with candidates.
  [[nodiscard]] std::vector<Value> labels(const Variable& variable) const;
  void store(const Variable& variable);
  void erase(const Variable& variable);

  [[nodiscard]] std::vector<Definition> definitions(std::string_view kind) const;
  [[nodiscard]] std::optional<Definition> find(std::string_view kind, std::string_view name) const;
  /// Throws a Mistake at `where` if there is none.
  [[nodiscard]] Definition definition(std::string_view kind, std::string_view name, std::string_view where) const;
  void store(std::string_view kind, const Definition& definition);
  void erase(std::string_view kind, std::string_view name);

 private:
  void read_variables();

  const Connection& connection_;
  std::uint64_t schema_generation_;
  bool has_tables_;
  std::vector<Variable> variables_;
};

}  // namespace rsmap
