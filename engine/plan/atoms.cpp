#include "plan/atoms.hpp"

#include <algorithm>

namespace rsmap {
namespace {

using Op = Formula::Op;

void collect_keys(const Formula& formula, std::vector<int>& keys) {
  if (formula.op == Op::key && std::find(keys.begin(), keys.end(), formula.index) == keys.end())
    keys.push_back(formula.index);
  for (const Formula& argument : formula.arguments) collect_keys(argument, keys);
}

void extract(Formula& formula, Branch& branch) {
  if (!formula.contains(Op::variable)) return;
  if (formula.contains(Op::input)) {
    for (Formula& argument : formula.arguments) extract(argument, branch);
    return;
  }
  collect_keys(formula, branch.keys);
  branch.atoms.push_back(std::move(formula));
  formula = {Op::atom, static_cast<int>(branch.atoms.size() - 1)};
}

}  // namespace

void tabulate_atoms(Branch& branch) {
  std::vector<Formula> gates;
  for (Formula& gate : branch.gates) {
    const bool tabulated = !gate.contains(Op::input);
    if (tabulated) {
      collect_keys(gate, branch.keys);
    } else {
      extract(gate, branch);
    }
    (tabulated ? branch.tabulated_gates : gates).push_back(std::move(gate));
  }
  branch.gates = std::move(gates);
  for (Item& item : branch.items) {
    extract(item.value, branch);
    if (item.name_from_data) extract(*item.name_from_data, branch);
  }
}

}  // namespace rsmap
