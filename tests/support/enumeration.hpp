#pragma once

#include <map>
#include <rsmap/rsmap.hpp>

namespace rsmap::test {

/// A template as the test knows it, so that the engine's own reading of it plays no part.
struct KnownTemplate {
  std::string name;
  /// "WEIGHT 0.5", "HARD", "SYMMETRIC" or nothing; USING may follow.
  std::string header;
  std::string select;
  /// For a learned template, how many of the first items are labels.
  int label_count = 0;

  [[nodiscard]] std::string definition() const {
    return "CREATE TEMPLATE " + name + " " + header + " AS " + select + ";";
  }
  [[nodiscard]] bool is_learned() const { return !header.starts_with("WEIGHT") && !header.starts_with("HARD"); }
};

struct KnownVariable {
  /// Its key must be the integer `id`.
  std::string table;
  std::string column;
  /// A SELECT of the labels of the row whose id is ?1.
  std::string labels;
};

/// What a model means, the slow way: every world is written into the tables, and SQLite scores it.
class Enumeration {
 public:
  Enumeration(Database& database, const std::vector<KnownVariable>& variables,
              const std::vector<KnownTemplate>& templates);

  double log_z;
  /// Of the possible worlds, best first.
  std::vector<double> scores;
  /// By "table.column id label".
  std::map<std::string, double> marginals;
};

/// Gives every feature that the learned templates have in some world a seeded random weight in the model `m`.
void draw_weights(Database& database, const std::vector<KnownVariable>& variables,
                  const std::vector<KnownTemplate>& templates, unsigned seed);

/// The belief tables, keyed as Enumeration::marginals.
std::map<std::string, double> read_beliefs(Database& database, const std::vector<KnownVariable>& variables);

}  // namespace rsmap::test
