#include "unroll/feature_encoder.hpp"

#include <algorithm>
#include <cmath>

#include "sql/quote.hpp"

namespace rsmap {

using Type = Datum::Type;

FeatureEncoder::FeatureEncoder(const TemplatePlan& plan, Cliques& cliques) : cliques_(cliques) {
  feature("bias", Feature::Role::indicator);
  for (const Item& item : plan.branches[0].items) {
    items_.push_back({item.name});
    if (!item.name_from_data) reserved_.push_back(item.name);
  }
}

std::uint32_t FeatureEncoder::feature(std::string_view name, Feature::Role role) {
  std::vector<Feature>& features = cliques_.features;
  std::uint32_t id = ids_.find(name, [&](std::uint32_t other) -> const std::string& { return features[other].name; });
  if (id == NameIndex::absent) {
    ids_.add(name, id = features.size());
    features.push_back({std::string(name), role});
  }
  return id;
}

const char* FeatureEncoder::add_number(ItemFeatures& item, size_t element, double value,
                                       std::vector<FeatureValue>& features) {
  if (!std::isfinite(value)) return "is not finite";
  if (element == item.numbers.size()) {
    item.numbers.push_back(feature(item.type == Type::blob ? fmt::format("{}[{}]", item.name, element) : item.name,
                                   Feature::Role::number));
    cliques_.features[item.numbers.back()].missing = item.missing;
  }
  if (value != 0) features.push_back({item.numbers[element], value});
  return nullptr;
}

const char* FeatureEncoder::encode_plain(size_t index, const Datum& value, std::vector<FeatureValue>& features) {
  ItemFeatures& item = items_[index];
  if (value.is_null()) {
    if (item.missing < 0) {
      item.missing = static_cast<int>(feature(item.name + " IS NULL", Feature::Role::indicator));
      for (const std::uint32_t number : item.numbers) cliques_.features[number].missing = item.missing;
    }
    features.push_back({static_cast<std::uint32_t>(item.missing), 1});
    return nullptr;
  }
  const Type type = value.is_number() ? Type::real : value.type;
  if (item.type != Type::null && item.type != type) {
    return type == Type::blob || item.type == Type::blob ? "mixes BLOBs with other values"
                                                         : "mixes text and numbers; CAST it to one of them";
  }
  item.type = type;
  if (type == Type::real) return add_number(item, 0, value.number(), features);
  if (type == Type::text) {
    features.push_back(
        {feature(name_.assign(item.name).append(1, '=').append(value.bytes()), Feature::Role::indicator), 1});
    return nullptr;
  }
  const size_t length = value.size / sizeof(float);
  if (value.size % sizeof(float) != 0) return "is a BLOB whose size is no multiple of 4 bytes, so it is not float32";
  if (!item.numbers.empty() && length != item.numbers.size()) return "is a vector whose length differs from row to row";
  for (size_t element = 0; element < length; ++element) {
    float number = 0;
    std::memcpy(&number, value.data + element * sizeof number, sizeof number);
    if (const char* problem = add_number(item, element, number, features)) return problem;
  }
  return nullptr;
}

const char* FeatureEncoder::encode_named(const Datum& name, const Datum& value, std::vector<FeatureValue>& features) {
  if (name.is_null()) return nullptr;  // an outer join that found no features for this row
  if (name.type == Type::blob) return "has a BLOB for its name";
  if (value.has_bytes()) return "has a value that is not a number";
  const std::string digits = name.is_number() ? literal(name.value()) : "";
  const std::string_view text = name.is_number() ? digits : name.bytes();
  if (value.is_null()) {
    features.push_back({feature(fmt::format("{} IS NULL", text), Feature::Role::indicator), 1});
    return nullptr;
  }
  if (!std::isfinite(value.number())) return "is not finite";
  const bool taken = std::find(reserved_.begin(), reserved_.end(), text) != reserved_.end();
  const std::uint32_t id = feature(taken ? name_ = fmt::format("feature({})", text) : text, Feature::Role::sparse);
  if (value.number() != 0) features.push_back({id, value.number()});
  return nullptr;
}

}  // namespace rsmap
