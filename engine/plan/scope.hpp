#pragma once

#include <map>

#include "plan/resolver.hpp"

namespace rsmap {

/// The WHERE clause of an INFER or LEARN: which rows of each table exist for the statement.
class Scope {
 public:
  /// Either node may be null; `narrower` is one more conjunct.
  Scope(const Catalog& catalog, Node* where, const Node* narrower = nullptr);

  /// For SCORING, which chooses among cells by what they truly hold.
  void allow_variables() { allows_variables_ = true; }
  /// From now on these variables, by position in the catalog, read as NULL in the rows that meet their condition.
  void conceal(std::map<int, std::string> hidden) { concealed_ = std::move(hidden); }

  /// The select list that gives the table's columns: "*", unless some are concealed.
  [[nodiscard]] std::string visible_columns(const Table& table) const;
  /// SQL that is true of the table's rows in scope, or empty if they all are.
  const std::string& condition(const Table& table);
  /// Refuses a conjunct that has filtered none of the tables asked about.
  void check_all_used() const;

 private:
  struct Conjunct {
    const Node* node;
    bool used = false;
    std::vector<UnknownColumn> failures;
  };

  Resolver unscoped_;
  std::vector<Conjunct> conjuncts_;
  std::deque<Node> attempts_;
  std::map<std::string, std::string> conditions_;
  Names tables_;
  Names columns_;
  bool allows_variables_ = false;
  std::map<int, std::string> concealed_;
};

}  // namespace rsmap
