#include "unroll/label_rows.hpp"

#include <algorithm>

#include "network/network.hpp"

namespace rsmap {

LabelRows::LabelRows(const TemplatePlan& plan) {
  size_t count = 1;
  for (const std::vector<Value>& domain : plan.label_domains) {
    domain_sizes_.push_back(static_cast<int>(domain.size()));
    count *= domain.size();
    if (count > max_table_size) fail("template {} has more than {} combinations of labels", plan.name, max_table_size);
  }
  for (size_t own = 0; own < count; ++own) {
    size_t first = own;
    if (plan.symmetric) {
      std::vector<int> labels = decode(own);
      std::sort(labels.begin(), labels.end());
      first = combination(labels);
    }
    row_of_combination_.push_back(first == own ? static_cast<int>(size()) : row_of_combination_[first]);
    if (first == own) combination_of_row_.push_back(own);
  }
}

size_t LabelRows::combination(std::span<const int> labels) const {
  size_t result = 0;
  for (size_t i = 0; i < labels.size(); ++i) result = result * domain_sizes_[i] + labels[i];
  return result;
}

std::vector<int> LabelRows::decode(size_t combination) const {
  std::vector<int> labels(domain_sizes_.size());
  for (size_t i = labels.size(); i-- > 0; combination /= domain_sizes_[i])
    labels[i] = static_cast<int>(combination % domain_sizes_[i]);
  return labels;
}

}  // namespace rsmap
