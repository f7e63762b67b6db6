#pragma once

#include "network/network.hpp"
#include "plan/plan.hpp"
#include "support/hash.hpp"
#include "support/name_index.hpp"

namespace rsmap {

/// Turns the values of a learned template's items into numbered features.
class FeatureEncoder {
 public:
  /// Starts `cliques.features` with the bias.
  FeatureEncoder(const TemplatePlan& plan, Cliques& cliques);

  /// Appends the features of an item's value, and returns what is wrong with it, or null. `name` is that of feature().
  const char* encode(size_t item, const Datum* name, const Datum& value, std::vector<FeatureValue>& features) {
    return name ? encode_named(*name, value, features) : encode_plain(item, value, features);
  }

 private:
  struct ItemFeatures {
    std::string name;
    Datum::Type type = Datum::Type::null;
    int missing = -1;
    /// A number's feature, or those of a vector's elements.
    std::vector<std::uint32_t> numbers;
  };

  std::uint32_t feature(std::string_view name, Feature::Role role);
  const char* encode_plain(size_t item, const Datum& value, std::vector<FeatureValue>& features);
  const char* encode_named(const Datum& name, const Datum& value, std::vector<FeatureValue>& features);
  const char* add_number(ItemFeatures& item, size_t element, double value, std::vector<FeatureValue>& features);

  Cliques& cliques_;
  std::vector<ItemFeatures> items_;
  /// Names that a feature from the data must not take.
  Names reserved_{"bias"};
  NameIndex ids_;
  std::string name_;
};

}  // namespace rsmap
