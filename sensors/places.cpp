#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <rsmap/exports.hpp>
#include <rsmap/sensors.hpp>

#include "export/reasons.hpp"

namespace rsmap {
namespace {

constexpr std::string_view shipped_model =
#include "indoor.sql.inc"
    ;
// Too long for the compiler to count its length.
constexpr const char* shipped_weights =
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

/// The transaction of one run, and its filter on warnings.
class ModelRun {
 public:
  ModelRun(Database& database, bool is_shipped) : database_(database), outermost_(!database.in_transaction()) {
    database.execute(outermost_ ? "BEGIN IMMEDIATE" : "SAVEPOINT rs_places");
    handler_ = database.on_warning([this, is_shipped](const std::string& message) {
      // In the shipped model this only means a tidy map, with nothing left to merge.
      if (handler_ && (!is_shipped || message.find("unrolls to nothing") == std::string::npos)) handler_(message);
    });
  }
  ModelRun(const ModelRun&) = delete;
  ModelRun& operator=(const ModelRun&) = delete;
  ~ModelRun() { database_.on_warning(std::move(handler_)); }

  void commit() { database_.execute(outermost_ ? "COMMIT" : "RELEASE rs_places"); }
  void roll_back() {
    // Unlike execute(), a single statement runs even after an interruption.
    if (database_.in_transaction()) database_.prepare(outermost_ ? "ROLLBACK" : "ROLLBACK TO rs_places").finish();
    if (database_.in_transaction()) database_.prepare("RELEASE rs_places").finish();
  }

 private:
  Database& database_;
  bool outermost_;
  std::function<void(const std::string&)> handler_;
};

}  // namespace

void find_places(Database& database, std::int64_t map_id, const std::string& model_path) {
  if (!database.prepare("SELECT 1 FROM map WHERE id = ?").with(map_id).step())
    throw Error(fmt::format("there is no map with the id {}", map_id));
  ModelRun run(database, model_path.empty());
  try {
    run_model(database, map_id, model_path);
    describe_places(database, map_id);
    sensors::keep_place_reasons(database, map_id);
    run.commit();
  } catch (...) {
    run.roll_back();
    throw;
  }
}

}  // namespace rsmap
