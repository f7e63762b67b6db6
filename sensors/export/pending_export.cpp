#include "export/pending_export.hpp"

#include <rsmap/exports.hpp>
#include <rsmap/sensors.hpp>

#include "export/formats/formats.hpp"
#include "landmarks/files.hpp"
#include "points/write.hpp"

namespace rsmap {
namespace sensors {

PendingExport::PendingExport(Database& database, std::int64_t map_id, const std::vector<ExportTarget>& targets,
                             const std::string& where, const std::vector<std::filesystem::path>& inputs) {
  if (targets.empty()) return;
  refuse_harmful_targets(database, targets, inputs);
  const Scene scene = read_scene(database, map_id, where);
  std::optional<RouteGraph> planned;
  const auto routes = [&]() -> const RouteGraph& { return planned ? *planned : planned.emplace(plan_routes(scene)); };
  const auto content = [&](const ExportTarget& target) {
    switch (target.format) {
      case ExportFormat::html:
        return html_page(database, scene, routes());
      case ExportFormat::svg:
        return svg_file(scene, routes());
      case ExportFormat::png:
        return picture_png(scene, routes());
      case ExportFormat::labels:
        return labels_png(scene);
      case ExportFormat::geojson:
        if (routes().legs.empty()) database.warn(target.path.string() + " has no edges, so Nav2 will not load it");
        return route_geojson(scene, routes());
      case ExportFormat::spark_dsg:
        return spark_dsg_json(scene, routes());
      case ExportFormat::pcd:
      case ExportFormat::ply:
        if (!where.empty()) throw WrongCall("a cloud is written whole, so no condition on places applies");
        return (target.format == ExportFormat::pcd ? labelled_pcd : labelled_ply)(database, map_id);
      case ExportFormat::landmarks:
        return landmarks_file(database, map_id);
      case ExportFormat::spatiograms:
        return spatiograms_svg(database, map_id);
      case ExportFormat::mask:
        break;
    }
    files_.emplace_back(target.mask_image(), mask_pgm(scene));
    return mask_yaml(scene, target.mask_image().filename());
  };
  for (const ExportTarget& target : targets) files_.emplace_back(target.path, content(target));
}

void PendingExport::publish() {
  for (PendingFile& file : files_) file.publish();
}

}  // namespace sensors

void export_map(Database& database, const std::vector<std::string>& paths, const ExportOptions& options) {
  std::vector<sensors::ExportTarget> targets;
  targets.reserve(paths.size());
  for (const std::string& path : paths) targets.emplace_back(path, options.format);
  // While a query is unfinished, all others see the same state of the database.
  Statement snapshot = database.prepare("SELECT 1 FROM sqlite_schema");
  snapshot.step();
  sensors::PendingExport(database, stored_map_id(database, options.map), targets, options.where).publish();
}

}  // namespace rsmap
