#include "backends/continuous/hybrid/label_table.hpp"

#include "support/log_math.hpp"
#include "support/odometer.hpp"

namespace rsmap::continuous {
namespace {

/// Calls visit(entry, label) for each label of each entry.
template <class Visit>
void for_each_label(std::span<const int> limits, const Visit& visit) {
  std::vector<int> digits(limits.size());
  size_t entry = 0;
  do {
    for (size_t i = 0, first = 0; i < limits.size(); first += limits[i++]) visit(entry, first + digits[i]);
    ++entry;
  } while (next_combination(digits, limits));
}

}  // namespace

double combination_count(const Group& group, std::span<const int> discretes) {
  double count = 1;
  for (const int discrete : discretes) count *= group.cardinality(discrete);
  return count;
}

LabelTable::LabelTable(const Group& group, std::vector<int> discretes)
    : discretes(std::move(discretes)), scores(static_cast<size_t>(combination_count(group, this->discretes))) {
  for (const int discrete : this->discretes) limits.push_back(group.cardinality(discrete));
}

size_t LabelTable::entry_of(std::span<const int> labels) const {
  size_t entry = 0;
  for (size_t i = 0; i < limits.size(); ++i) entry = entry * limits[i] + labels[discretes[i]];
  return entry;
}

void LabelTable::write_labels(size_t entry, std::span<int> labels) const {
  for (size_t i = limits.size(); i-- > 0; entry /= limits[i])
    labels[discretes[i]] = static_cast<int>(entry % limits[i]);
}

std::vector<double> LabelTable::spread(std::span<const double> fields) const {
  std::vector<double> sums(scores.size());
  for_each_label(limits, [&](size_t entry, size_t label) { sums[entry] += fields[label]; });
  return sums;
}

std::vector<double> LabelTable::marginals(std::span<const double> joint, Reduction reduction) const {
  std::vector<double> result(label_count(), impossible);
  for_each_label(limits, [&](size_t entry, size_t label) {
    result[label] =
        reduction == Reduction::sum ? log_add(result[label], joint[entry]) : std::max(result[label], joint[entry]);
  });
  return result;
}

}  // namespace rsmap::continuous
