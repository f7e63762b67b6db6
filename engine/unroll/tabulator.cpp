#include "unroll/tabulator.hpp"

#include <algorithm>

#include "support/odometer.hpp"

namespace rsmap {

Tabulator::Tabulator(TemplateUnrolling& unrolling, const Branch& branch)
    : plan_(unrolling.plan),
      branch_(branch),
      cells_(unrolling.cells),
      evaluator_(unrolling.evaluator),
      patterns_(unrolling.patterns),
      label_rows_(unrolling.label_rows),
      shapes_(branch.slots.size()) {
  for (const Slot& slot : branch.slots) columns_.push_back(&cells_.column(slot.variable));
}

/// Returns whether every slot has the shape that it had in the row before.
bool Tabulator::locate(const Datum* row) {
  bool unchanged = true;
  variables_.clear();
  for (size_t i = 0; i < shapes_.size(); ++i) {
    const Slot& slot = branch_.slots[i];
    SlotShape shape{-1, -1, -1};
    if (const int variable = columns_[i]->find(row, slot.key); variable >= 0) {
      int place = 0;
      while (place < std::ssize(variables_) && variables_[place] != variable) ++place;
      if (place == std::ssize(variables_)) variables_.push_back(variable);
      shape = {place, cells_.label_set_id(variable),
               slot.candidate < 0 ? -1 : static_cast<int>(row[slot.candidate].integer)};
    }
    unchanged = unchanged && shape == shapes_[i];
    shapes_[i] = shape;
  }
  return unchanged;
}

Tabulation& Tabulator::tabulate(const Datum* row) {
  constexpr size_t most_remembered = 1U << 16U;
  if (locate(row) && last_ && branch_.keys.empty()) return *last_;
  key_ = bytes_of<SlotShape>(shapes_);
  for (const int column : branch_.keys) row[column].pack(key_);
  auto found = tabulations_.find(key_);
  if (found == tabulations_.end()) {
    if (tabulations_.size() == most_remembered) tabulations_.clear();
    found = tabulations_.emplace(key_, build(row)).first;
  }
  return *(last_ = &found->second);
}

Tabulation Tabulator::build(const Datum* row) {
  Pattern pattern;
  std::vector<int> cardinalities;
  for (const int variable : variables_) {
    cardinalities.push_back(static_cast<int>(cells_.labels(variable).stored.size()));
    if (pattern.size > max_table_size / cardinalities.back()) {
      fail("a row of template {} has more than {} combinations of labels: {}", plan_.name, max_table_size,
           cells_.describe(variables_));
    }
    pattern.size *= cardinalities.back();
  }
  // A variable that was joined through its candidates has only this row's one to offer.
  std::vector<int> choices = cardinalities;
  std::vector<int> pinned(variables_.size(), -1);
  for (const SlotShape& shape : shapes_) {
    if (shape.candidate < 0) continue;
    if (pinned[shape.place] >= 0 && pinned[shape.place] != shape.candidate) return {};
    pinned[shape.place] = shape.candidate;
    choices[shape.place] = 1;
  }
  for (const int slot : branch_.labels) {
    if (shapes_[slot].place < 0) return {};
  }

  Tabulation result;
  TextMap<int> case_ids;
  std::vector<int> digits(variables_.size());
  std::vector<Datum> values(shapes_.size());
  std::vector<int> labels(branch_.labels.size());
  std::string packed_atoms;
  const Leaves leaves{row, values.data()};
  const auto label_at = [&](size_t place) { return pinned[place] >= 0 ? pinned[place] : digits[place]; };
  const auto holds = [&](const Formula& gate) { return evaluator_.is_true(evaluator_.evaluate(gate, leaves)); };
  do {
    for (size_t slot = 0; slot < shapes_.size(); ++slot) {
      if (const int place = shapes_[slot].place; place >= 0)
        values[slot] = cells_.labels(variables_[place]).stored[label_at(place)];
    }
    if (!std::all_of(branch_.tabulated_gates.begin(), branch_.tabulated_gates.end(), holds)) continue;
    const size_t atoms_before = result.atoms.size();
    packed_atoms.clear();
    for (const Formula& atom : branch_.atoms) {
      result.atoms.push_back(evaluator_.evaluate(atom, leaves));
      result.atoms.back().pack(packed_atoms);
    }
    const auto [found, is_new] = case_ids.try_emplace(packed_atoms, case_ids.size());
    if (!is_new) result.atoms.resize(atoms_before);
    std::uint32_t entry = 0;
    for (size_t place = 0; place < digits.size(); ++place) entry = entry * cardinalities[place] + label_at(place);
    pattern.entries.push_back(entry);
    pattern.cases.push_back(found->second);
    for (size_t i = 0; i < labels.size(); ++i) labels[i] = label_at(shapes_[branch_.labels[i]].place);
    if (plan_.scoring == TemplatePlan::Scoring::learned) pattern.rows.push_back(label_rows_.row(labels));
  } while (next_combination(digits, choices));

  if (case_ids.empty()) return {};
  for (Datum& atom : result.atoms) atom = evaluator_.keep(atom);
  pattern.case_count = static_cast<int>(case_ids.size());
  result.pattern = patterns_.add(std::move(pattern), cardinalities);
  return result;
}

bool Tabulator::is_reachable(const Tabulation& tabulation, int wanted, const Evidence& evidence) const {
  const Pattern& pattern = patterns_[tabulation.pattern];
  for (size_t listed = 0; listed < pattern.cases.size(); ++listed) {
    bool agrees = pattern.cases[listed] == wanted;
    size_t entry = pattern.entries.empty() ? listed : pattern.entries[listed];
    for (size_t place = variables_.size(); agrees && place-- > 0;) {
      const int known = evidence[variables_[place]];
      const size_t labels = cells_.labels(variables_[place]).stored.size();
      agrees = known == unknown || known == static_cast<int>(entry % labels);
      entry /= labels;
    }
    if (agrees) return true;
  }
  return false;
}

}  // namespace rsmap
