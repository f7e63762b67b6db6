#include "model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <rsmap/error.hpp>

namespace rsmap::mapping {
namespace {

constexpr std::string_view shipped_model =
#include "indoor.sql.inc"
    ;
constexpr std::string_view shipped_weights =
#include "indoor.weights.sql.inc"
    ;

/// Weights go in between a model file's two parts.
struct ModelFile {
  Script definitions;
  /// From the first line that begins with INFER.
  Script procedure;

  ModelFile(std::string_view text, const std::string& name) {
    const size_t split = std::min(text.find("\nINFER "), text.size());
    const std::string_view before = text.substr(0, split);
    definitions = {before, name};
    procedure = {text.substr(split), name, 1 + static_cast<int>(std::ranges::count(before, '\n'))};
  }
};

std::string read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) throw Error(fmt::format("cannot open the model {}", path));
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

void run_model(Database& database, std::int64_t map_id, const std::string& path) {
  const ModelFile shipped(shipped_model, "indoor.sql");
  const std::string text = path.empty() ? "" : read_text(path);
  const ModelFile own(text, path);
  database.run(shipped.definitions);
  database.run({shipped_weights, "indoor.weights.sql"});
  database.run(own.definitions);
  database.prepare("INSERT INTO map_in_hand (map_id) VALUES (?)").with(map_id).finish();
  database.run(own.procedure.text.empty() ? shipped.procedure : own.procedure);
}

}  // namespace rsmap::mapping
