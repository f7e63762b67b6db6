#include <fmt/core.h>

#include <algorithm>
#include <rsmap/exports.hpp>
#include <rsmap/sensors.hpp>

#include "export/reasons.hpp"
#include "models/model_file.hpp"

namespace rsmap {
namespace {

using sensors::ModelFile;

void run_models(Database& database, std::int64_t map_id, const std::string& own_path) {
  std::vector<ModelFile> steps = ModelFile::shipped();
  std::erase_if(steps, [&](const ModelFile& file) { return !file.applies_to(database, map_id); });
  for (const ModelFile& file : steps) file.define(database);
  if (!own_path.empty()) {
    const ModelFile own = ModelFile::read(own_path);
    if (!own.applies_to(database, map_id)) throw Error(own_path + " is not for this kind of map: see its --map line");
    own.define(database);
    auto place = own.step() ? std::ranges::lower_bound(steps, own.step(), {}, &ModelFile::step) : steps.begin();
    if (own.has_procedure()) {
      if (place != steps.end() && (!own.step() || place->step() == own.step())) place = steps.erase(place);
      steps.insert(place, own);
    }
  }
  database.execute("DELETE FROM map_in_hand");
  database.execute("INSERT INTO map_in_hand (map_id) VALUES (?)", map_id);
  for (const ModelFile& file : steps) file.run_procedure(database);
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
    run_models(database, map_id, model_path);
    describe_places(database, map_id);
    sensors::keep_place_reasons(database, map_id);
    run.commit();
  } catch (...) {
    run.roll_back();
    throw;
  }
}

}  // namespace rsmap
