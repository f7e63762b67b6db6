#pragma once

#include "../../import/importer.hpp"

namespace rsmap::sensors {

/// A table of scores that is imported by itself. Any other CSV file becomes a plain table.
constexpr std::string_view scene_table_extension = ".scenes.csv";

inline bool has_option_beginning(const Import& request, std::string_view prefix) {
  return std::ranges::any_of(request.options, [&](const auto& option) { return option.first.starts_with(prefix); });
}

inline Importers scene_importers() {
  using enum ImportOption::Type;
  const Importer scenes{
      .name = "scenes",
      .module = "vision",
      .role = Importer::Role::adds_to_map,
      .extensions = {std::string(scene_table_extension), ".onnx"},
      .options = {{"scene_model", text, "An ONNX network that classifies the scene in each image"},
                  {"scene_labels", text, "Its classes, one a line; by default the .txt file of its name"},
                  {"scene_pixels", text, "What it takes: imagenet (the default), unit, signed, bytes, bgr or caffe"},
                  {"scene_size", number, "The side of its input in pixels; by default the file's, or 224"},
                  {"scene_examples", text, "New categories: a folder with a folder of images for each"},
                  {"scene_layer", text, "The layer whose features they use; by default the last but one"},
                  {"scene_scores", text, "A CSV file of a classifier's scores, instead of a network"},
                  {"scene_prior", text, "The categories expected here, with any weights: office=3,kitchen"},
                  {"scene_view", number, "Degrees that the camera sees across; by default its lens's, or 60"},
                  {"scene_range", number, "Metres that a frame's category spreads; 5 by default"}},
      .is_wanted = [](const Import& request) {
        return has_extension(request.path, scene_table_extension) || has_option_beginning(request, "scene_");
      }};
  const Importer proposals{
      .name = "proposals",
      .module = "vision",
      .role = Importer::Role::adds_to_map,
      .options = {{"proposals", number, "Boxes that may hold objects, for each image; 100 by default"},
                  {"proposal_alpha", number, "The overlap of neighbouring candidate boxes; 0.65 by default"},
                  {"proposal_beta", number, "The most that two proposals may overlap; 0.75 by default"},
                  {"proposal_trials", number, "Also try this many random pairs of those two"}}};
  return {scenes, proposals};
}

}  // namespace rsmap::sensors
