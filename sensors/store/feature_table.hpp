#pragma once

#include <fmt/core.h>

#include <optional>
#include <rsmap/database.hpp>

#include "features/features.hpp"

namespace rsmap::sensors {

/// Inserts rows that have the same key columns and the same features.
class FeatureTable {
 public:
  FeatureTable(Database& database, std::string_view name, std::string_view keys)
      : database_(database), name_(name), keys_(keys) {}

  template <class... Keys>
  void insert(const Features& features, const Keys&... keys) {
    if (!insert_) {
      std::string columns(keys_);
      std::string parameters = "?";
      for (const Feature& feature : features) columns += fmt::format(", {}", feature.column);
      for (size_t i = 1; i < sizeof...(keys) + features.size(); ++i) parameters += ", ?";
      insert_ = database_.prepare(fmt::format("INSERT INTO {} ({}) VALUES ({})", name_, columns, parameters));
    }
    insert_->with(keys...);
    int index = sizeof...(keys);
    for (const Feature& feature : features) insert_->bind(++index, feature.value);
    insert_->finish();
  }

 private:
  Database& database_;
  std::string_view name_;
  std::string_view keys_;
  std::optional<Statement> insert_;
};

}  // namespace rsmap::sensors
