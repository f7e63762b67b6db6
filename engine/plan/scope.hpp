#pragma once

#include <map>

#include "plan/resolver.hpp"

namespace rsmap {

/// The WHERE clause of an INFER or LEARN: which rows of each table exist for the statement.
class Scope {
 public:
  /// Either node may be null; `narrower` is one more conjunct.
  Scope(const Catalog& catalog, Node* where, const Node* narrower = nullptr);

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
};

}  // namespace rsmap
