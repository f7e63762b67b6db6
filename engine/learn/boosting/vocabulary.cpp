#include "learn/boosting/vocabulary.hpp"

#include <algorithm>

namespace rsmap::boosting {
namespace {

constexpr std::string_view is_null = " IS NULL";

/// "v" for "v[3]"; otherwise empty.
std::string_view vector_of(std::string_view name) {
  const size_t bracket = name.rfind('[');
  if (bracket == std::string_view::npos || !name.ends_with(']') || bracket + 2 == name.size()) return {};
  return name.find_first_not_of("0123456789", bracket + 1) == name.size() - 1 ? name.substr(0, bracket) : "";
}

}  // namespace

bool takes_rules(const TemplatePlan& plan) {
  return plan.scoring == TemplatePlan::Scoring::learned &&
         std::none_of(plan.branches.begin(), plan.branches.end(),
                      [](const Branch& branch) { return branch.members || branch.has_reals; });
}

Vocabulary::Vocabulary(const TemplatePlan& plan, std::span<const Feature> features) {
  for (size_t index = 0; index < features.size(); ++index) features_.emplace(features[index].name, index);
  for (const Item& item : plan.branches[0].items) {
    has_names_from_data_ = has_names_from_data_ || item.name_from_data;
    if (item.name_from_data) continue;
    item_numbers_.emplace(item.name, items_.size());
    items_.push_back(item.name);
    holds_.push_back(find(item.name) >= 0           ? Holds::number
                     : find(item.name + "[0]") >= 0 ? Holds::vector
                                                    : Holds::unknown);
  }
  for (const Feature& feature : features) {
    const int item = feature.role == Feature::Role::indicator ? text_item(feature.name) : -1;
    if (item >= 0 && holds_[item] == Holds::unknown) holds_[item] = Holds::text;
  }
}

int Vocabulary::find(const std::string& name) const {
  const auto found = features_.find(name);
  return found == features_.end() ? -1 : found->second;
}

int Vocabulary::text_item(std::string_view name) const {
  for (size_t mark = name.find('='); mark != std::string_view::npos; mark = name.find('=', mark + 1)) {
    if (const int item = find_name(items_, name.substr(0, mark)); item >= 0) return item;
  }
  return -1;
}

bool Vocabulary::is_reserved(std::string_view name) const {
  return name == "bias" || std::find(items_.begin(), items_.end(), name) != items_.end();
}

bool Vocabulary::is_plain(std::string_view name) const { return features_.contains(name) || text_item(name) >= 0; }

Condition Vocabulary::condition_of(const Feature& feature) const {
  const std::string& name = feature.name;
  if (feature.role == Feature::Role::number) return {{name}, above};
  if (feature.role == Feature::Role::sparse) {
    constexpr std::string_view opening = "feature(";
    const bool wrapped = name.starts_with(opening) && name.ends_with(')');
    const std::string inner = wrapped ? name.substr(opening.size(), name.size() - opening.size() - 1) : name;
    return {{is_reserved(inner) ? inner : name, true}, above};
  }
  if (const int item = text_item(name); item >= 0 && holds_[item] == Holds::text)
    return {{items_[item], false, name.substr(items_[item].size() + 1)}, at, 1};
  const std::string subject = name.substr(0, name.size() - is_null.size());
  return {{subject, std::find(items_.begin(), items_.end(), subject) == items_.end()}, null};
}

std::optional<Reading> Vocabulary::read(const Condition& condition) const {
  const Operand& operand = condition.operand;
  if (operand.from_data) {
    if (!has_names_from_data_) return std::nullopt;
    return Reading{find(is_reserved(operand.name) ? fmt::format("feature({})", operand.name) : operand.name),
                   find(operand.name + std::string(is_null))};
  }
  // Nearly all conditions spell a number's name just as its item does.
  const auto spelt = item_numbers_.find(operand.name);
  int item = spelt != item_numbers_.end() ? spelt->second : find_name(items_, operand.name);
  const bool is_element = item < 0;
  if (is_element) item = find_name(items_, vector_of(operand.name));
  if (item < 0 || (is_element && operand.text)) return std::nullopt;
  const std::string& name = items_[item];
  const Reading reading{
      find(name + (operand.text ? fmt::format("={}", *operand.text) : operand.name.substr(name.size()))),
      find(name + std::string(is_null))};
  const bool fits = holds_[item] == Holds::unknown || condition.only_asks_for_null() ||
                    (operand.text ? holds_[item] == Holds::text : reading.value >= 0);
  return fits ? std::optional(reading) : std::nullopt;
}

}  // namespace rsmap::boosting
