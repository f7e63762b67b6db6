#include <CLI/CLI.hpp>
#include <optional>

#include "scenario.hpp"
#include "store/schema.hpp"

namespace rsmap::simulator {
namespace {

std::map<std::string, const Scenario*>& scenarios() {
  static std::map<std::string, const Scenario*> all;
  return all;
}

int run(int argc, char** argv) {
  CLI::App app("Simulates worlds, and what robots record in them.", "rsmap-simulate");
  std::string name = "buildings";
  std::string folder;
  std::string path;
  std::optional<std::uint64_t> seed;
  int count = 100;
  std::string summaries = "What to simulate; buildings by default";
  for (const auto& [key, scenario] : scenarios()) summaries += "\n" + key + ": " + scenario->summary;
  app.add_option("WORLD", name, summaries)->check(CLI::IsMember(scenarios()).description(""));
  auto* output = app.add_option_group("Output")->require_option(1);
  output->add_option("--sample", folder, "Write one world's sensor files into this folder");
  output->add_option("--database", path, "Add annotated maps to this database, for training");
  app.add_option("--seed", seed, "The world, or the first of them");
  app.add_option("--count", count, "How many worlds go into the database")->check(CLI::PositiveNumber);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  const Scenario& scenario = *scenarios().at(name);
  if (path.empty()) {
    if (!scenario.write_sample) throw Error(name + " has no --sample");
    std::filesystem::create_directories(folder);
    scenario.write_sample(folder, seed.value_or(scenario.sample_seed));
  } else {
    if (!scenario.fill_database) throw Error(name + " has no --database");
    Database database(path);
    database.execute("BEGIN");
    sensors::create_schema(database);
    scenario.fill_database(database, seed.value_or(0), count);
    database.execute("COMMIT");
  }
  return 0;
}

}  // namespace

Scenario::Scenario(const char* name, const char* summary, WriteSample write_sample, FillDatabase fill_database,
                   std::uint64_t sample_seed) noexcept
    : name(name), summary(summary), write_sample(write_sample), fill_database(fill_database), sample_seed(sample_seed) {
  scenarios()[name] = this;
}

}  // namespace rsmap::simulator

int main(int argc, char** argv) {
  try {
    return rsmap::simulator::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "rsmap-simulate: %s\n", error.what());
    return 1;
  }
}
