#include "spn/circuit.hpp"

#include <numeric>

namespace rsmap::spn {

void Unit::set_probabilities(std::vector<double> amounts) {
  const auto normalise = [&](double floor) {
    const double total = std::accumulate(amounts.begin(), amounts.end(), 0.0);
    for (double& amount : amounts) amount = std::max(total > 0 ? amount / total : 0, floor);
  };
  normalise(least_probability);
  normalise(0);
  probabilities = amounts;
  for (double& amount : amounts) amount = std::log(amount);
  log_probabilities = std::move(amounts);
}

Circuit Circuit::uniform(std::span<const int> cardinalities) {
  Circuit circuit;
  std::vector<int> leaves;
  for (const int cardinality : cardinalities)
    leaves.push_back(circuit.add_leaf(static_cast<int>(leaves.size()), std::vector(cardinality, 1.0)));
  circuit.add_product(std::move(leaves));
  return circuit;
}

int Circuit::add_leaf(int position, std::vector<double> amounts) {
  units.emplace_back(Unit{Unit::Kind::leaf, position}).set_probabilities(std::move(amounts));
  return static_cast<int>(units.size() - 1);
}

int Circuit::add_sum(std::vector<int> children, std::vector<double> amounts) {
  units.emplace_back(Unit{Unit::Kind::sum, 0, std::move(children)}).set_probabilities(std::move(amounts));
  return static_cast<int>(units.size() - 1);
}

int Circuit::add_product(std::vector<int> children) {
  if (children.size() == 1) return children[0];
  units.push_back({Unit::Kind::product, 0, std::move(children)});
  return static_cast<int>(units.size() - 1);
}

double Passes::up(const Circuit& circuit, std::span<const int> labels) {
  return up(circuit, Reduction::sum, [&](const Unit& leaf) {
    return labels[leaf.position] < 0 ? 0 : leaf.log_probabilities[labels[leaf.position]];
  });
}

double Passes::of_children(const Unit& unit, Reduction reduction) const {
  double total = 0;
  if (unit.kind == Unit::Kind::product) {
    for (const int child : unit.children) total += values[child];
    return total;
  }
  const auto term = [&](size_t i) { return unit.log_probabilities[i] + values[unit.children[i]]; };
  double top = impossible;
  for (size_t i = 0; i < unit.children.size(); ++i) top = std::max(top, term(i));
  if (reduction == Reduction::max) return top;
  for (size_t i = 0; i < unit.children.size(); ++i) total += std::exp(term(i) - top);
  return top + std::log(total);
}

void Passes::down(const Circuit& circuit) {
  flows.resize(values.size());
  flows.back() = 1;
  for (size_t index = flows.size(); index-- > 0;) {
    const Unit& unit = circuit.units[index];
    for (size_t i = 0; i < unit.children.size(); ++i) {
      const int child = unit.children[i];
      flows[child] = flows[index];
      if (unit.kind == Unit::Kind::sum)
        flows[child] *= std::exp(unit.log_probabilities[i] + values[child] - values[index]);
    }
  }
}

}  // namespace rsmap::spn
