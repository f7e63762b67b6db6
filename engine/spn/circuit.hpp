#pragma once

#include "network/large_clique.hpp"
#include "support/log_math.hpp"

namespace rsmap::spn {

/// No learned probability is lower, so that a sum-product network forbids nothing and its messages fit in a double.
constexpr double least_probability = 1e-9;

struct Unit {
  enum class Kind { leaf, sum, product };

  Kind kind;
  /// For a leaf: which of the template's labels it is about.
  int position = 0;
  std::vector<int> children;
  /// Of a sum's children, or of a leaf's labels.
  std::vector<double> probabilities;
  std::vector<double> log_probabilities;

  /// Takes any amounts in proportion to them.
  void set_probabilities(std::vector<double> amounts);
};

/// A sum-product network: a tree that gives a distribution over a row of labels. A sum mixes children that are about
/// the same labels, and a product's children are about different ones.
struct Circuit {
  /// Every combination of labels is as likely as any other.
  static Circuit uniform(std::span<const int> cardinalities);

  /// These return the unit's number.
  int add_leaf(int position, std::vector<double> amounts);
  int add_sum(std::vector<int> children, std::vector<double> amounts);
  int add_product(std::vector<int> children);

  /// Children come before their parent, so the root is last.
  std::vector<Unit> units;
};

/// The two passes through a circuit. Use one for each thread.
class Passes {
 public:
  /// Returns the logarithm of the root's value. `of_leaf(unit)` gives that of a leaf's.
  template <class OfLeaf>
  double up(const Circuit& circuit, Reduction reduction, const OfLeaf& of_leaf) {
    values.resize(circuit.units.size());
    for (size_t index = 0; index < values.size(); ++index) {
      const Unit& unit = circuit.units[index];
      values[index] = unit.kind == Unit::Kind::leaf ? of_leaf(unit) : of_children(unit, reduction);
    }
    return values.back();
  }
  /// The log-probability of a row, with its negative labels summed out.
  double up(const Circuit& circuit, std::span<const int> labels);
  /// Fills `flows`, after up().
  void down(const Circuit& circuit);

  /// Each unit's value, as a logarithm.
  std::vector<double> values;
  /// The share of the root's value that comes through each unit.
  std::vector<double> flows;

 private:
  [[nodiscard]] double of_children(const Unit& unit, Reduction reduction) const;
};

}  // namespace rsmap::spn
