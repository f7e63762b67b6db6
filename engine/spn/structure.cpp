#include "spn/structure.hpp"

#include <array>
#include <map>
#include <numeric>

#include "support/disjoint_sets.hpp"

namespace rsmap::spn {
namespace {

/// Positions among the template's labels.
using Scope = std::vector<int>;

double total_weight(const Examples& examples) {
  return std::accumulate(examples.begin(), examples.end(), 0.0,
                         [](double total, const Example& example) { return total + example.weight; });
}

class Grower {
 public:
  Grower(std::span<const int> cardinalities, const Growing& growing, Random random)
      : cardinalities_(cardinalities), growing_(growing), random_(random) {}

  int add_product(const Examples& examples, const std::vector<Scope>& groups) {
    std::vector<int> parts;
    parts.reserve(groups.size());
    for (const Scope& group : groups) parts.push_back(add_group(examples, group));
    return circuit.add_product(std::move(parts));
  }

  [[nodiscard]] std::vector<Scope> independent_groups(const Examples& examples, const Scope& scope) const {
    DisjointSets sets(cardinalities_.size());
    for (auto a = scope.begin(); a != scope.end(); ++a) {
      growing_.control.proceed([] { return "the structure of a sum-product network"; });
      for (auto b = scope.begin(); b != a; ++b) {
        if (sets.find(*a) != sets.find(*b) && are_dependent(examples, *a, *b)) sets.unite(*a, *b);
      }
    }
    std::map<int, Scope> by_root;
    for (const int position : scope) by_root[sets.find(position)].push_back(position);
    std::vector<Scope> groups;
    groups.reserve(by_root.size());
    for (auto& [root, group] : by_root) groups.push_back(std::move(group));
    return groups;
  }

  Circuit circuit;

 private:
  /// The G-test, with about one false alarm in a thousand.
  [[nodiscard]] bool are_dependent(const Examples& examples, int a, int b) const {
    constexpr double normal_quantile = 3.09;
    std::vector<double> of_a(cardinalities_[a]);
    std::vector<double> of_b(cardinalities_[b]);
    std::vector<double> joint(of_a.size() * of_b.size());
    for (const auto& [labels, weight] : examples) {
      if (labels[a] < 0 || labels[b] < 0) continue;
      of_a[labels[a]] += weight;
      of_b[labels[b]] += weight;
      joint[labels[a] * of_b.size() + labels[b]] += weight;
    }
    const auto sum_n_log_n = [](std::span<const double> counts) {
      return std::accumulate(counts.begin(), counts.end(), 0.0,
                             [](double sum, double n) { return n > 0 ? sum + n * std::log(n) : sum; });
    };
    // A label that stands for a fraction of a row brings that fraction of a degree of freedom.
    const auto freedom_of = [](std::span<const double> counts) {
      return std::accumulate(counts.begin(), counts.end(), -1.0,
                             [](double sum, double n) { return sum + std::min(n, 1.0); });
    };
    const double total = std::accumulate(of_a.begin(), of_a.end(), 0.0);
    const double g = 2 * (sum_n_log_n(joint) - sum_n_log_n(of_a) - sum_n_log_n(of_b) + sum_n_log_n({&total, 1}));
    const double freedom = std::max(1.0, freedom_of(of_a)) * std::max(1.0, freedom_of(of_b));
    // Wilson and Hilferty's approximation to the chi-squared quantile.
    const double variance = 2 / (9 * freedom);
    return g > 1e-9 * total +
                   growing_.penalty * freedom * std::pow(1 - variance + normal_quantile * std::sqrt(variance), 3);
  }

  /// Adds a product of leaves that fit the examples.
  int add_leaves(Circuit& to, const Examples& examples, const Scope& scope, double smoothing) const {
    std::vector<int> leaves;
    for (const int position : scope) {
      std::vector<double> amounts(cardinalities_[position], smoothing / cardinalities_[position]);
      for (const auto& [labels, weight] : examples) {
        if (labels[position] >= 0) amounts[labels[position]] += weight;
      }
      leaves.push_back(to.add_leaf(position, std::move(amounts)));
    }
    return to.add_product(std::move(leaves));
  }

  /// By the best of a few mixtures of two products. Each starts with one product near some example, and one for them
  /// all.
  std::array<Examples, 2> split_in_two(const Examples& examples, const Scope& scope) {
    constexpr int tries = 3;
    constexpr int steps = 12;
    std::vector<double> weights;
    for (const Example& example : examples) weights.push_back(example.weight);
    Circuit best;
    double least = -impossible;
    for (int attempt = 0; attempt < tries; ++attempt) {
      Circuit mixture;
      const Examples one{{examples[random_.choose(weights, total_weight(examples))].labels, 1}};
      const int near = add_leaves(mixture, one, scope, 1);
      mixture.add_sum({near, add_leaves(mixture, examples, scope, 1)}, {1, 1});
      const double objective =
          fit_weights(mixture, examples, {growing_.smoothing, steps, 1e-3, growing_.control}).value;
      if (objective < least) std::tie(best, least) = std::pair(std::move(mixture), objective);
    }
    std::array<Examples, 2> halves;
    Passes passes;
    for (const Example& example : examples) {
      passes.up(best, example.labels);
      passes.down(best);
      halves[passes.flows[best.units.back().children[0]] > 0.5 ? 0 : 1].push_back(example);
    }
    return halves;
  }

  /// For labels that depend on each other. A sum of sums is kept as one sum.
  int add_group(const Examples& examples, const Scope& scope) {
    if (scope.size() == 1) return add_leaves(circuit, examples, scope, growing_.smoothing);
    std::vector<int> cases;
    std::vector<double> amounts;
    for (std::vector<Examples> tangled{examples}; !tangled.empty();) {
      std::array<Examples, 2> halves = split_in_two(tangled.back(), scope);
      tangled.pop_back();
      const bool has_failed = halves[0].empty() || halves[1].empty();
      for (Examples& half : halves) {
        if (half.empty()) continue;
        const std::vector<Scope> groups = has_failed ? std::vector<Scope>() : independent_groups(half, scope);
        if (groups.size() == 1) {
          tangled.push_back(std::move(half));
          continue;
        }
        cases.push_back(has_failed ? add_leaves(circuit, half, scope, growing_.smoothing) : add_product(half, groups));
        amounts.push_back(total_weight(half));
      }
    }
    return cases.size() == 1 ? cases[0] : circuit.add_sum(std::move(cases), std::move(amounts));
  }

  std::span<const int> cardinalities_;
  const Growing& growing_;
  Random random_;
};

}  // namespace

Circuit learn_structure(const Examples& examples, std::span<const int> cardinalities, const Growing& growing,
                        Random random) {
  Scope all(cardinalities.size());
  std::iota(all.begin(), all.end(), 0);
  Grower grower(cardinalities, growing, random);
  grower.add_product(examples, grower.independent_groups(examples, all));
  return std::move(grower.circuit);
}

}  // namespace rsmap::spn
