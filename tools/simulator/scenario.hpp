#pragma once

#include <cstdint>
#include <filesystem>
#include <rsmap/database.hpp>

namespace rsmap::simulator {

/// A kind of world, and a subcommand of rsmap-simulate. A constant of this type, at namespace scope, adds one.
struct Scenario {
  using WriteSample = void (*)(const std::filesystem::path& folder, std::uint64_t seed);
  /// Adds `count` annotated maps. The schema exists, and a transaction is open.
  using FillDatabase = void (*)(Database& database, std::uint64_t first_seed, int count);

  /// `sample_seed` is the one that --sample takes by default. Either function may be null.
  Scenario(const char* name, const char* summary, WriteSample write_sample, FillDatabase fill_database,
           std::uint64_t sample_seed = 1'000'000) noexcept;

  const char* name;
  const char* summary;
  WriteSample write_sample;
  FillDatabase fill_database;
  std::uint64_t sample_seed;
};

}  // namespace rsmap::simulator
