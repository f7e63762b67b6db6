#include "points/files/labels.hpp"

#include <fmt/core.h>

#include "logs/bytes.hpp"
#include "logs/text_number.hpp"
#include "points/files/text.hpp"

namespace rsmap::sensors {
namespace {

/// 0 is unlabelled and 1 an outlier. From 252 on they are things that move.
constexpr std::string_view semantic_kitti_classes =
    "10 car\n11 bicycle\n13 bus\n15 motorcycle\n16 on-rails\n18 truck\n20 other-vehicle\n30 person\n31 bicyclist\n"
    "32 motorcyclist\n40 road\n44 parking\n48 sidewalk\n49 other-ground\n50 building\n51 fence\n52 other-structure\n"
    "60 lane-marking\n70 vegetation\n71 trunk\n72 terrain\n80 pole\n81 traffic-sign\n99 other-object\n252 car\n"
    "253 bicyclist\n254 person\n255 motorcyclist\n256 on-rails\n257 bus\n258 truck\n259 other-vehicle";

}  // namespace

void read_point_labels(std::string_view bytes, bool is_binary, CloudBuilder& builder) {
  std::vector<double> labels;
  if (is_binary) {
    if (bytes.size() % 4 != 0) throw Error("it is truncated: a label has 4 bytes");
    // The upper half tells the instance.
    for (Bytes rest(bytes); !rest.at_end();) labels.push_back(take_number<std::uint32_t>(rest) & 0xFFFF);
    for (const auto& [number, name] : read_classes(semantic_kitti_classes)) builder.name_label(std::stod(number), name);
  }
  for (WordLines lines(is_binary ? "" : bytes); lines.next();) {
    if (lines.is_comment()) continue;
    const std::optional<double> number = number_in_word(lines.from_word(0));
    labels.push_back(number && std::isfinite(*number) ? *number : builder.label_called(lines.from_word(0)));
  }
  builder.use_labels(std::move(labels));
}

std::map<std::string, std::string> read_classes(std::string_view text) {
  std::map<std::string, std::string> classes;
  for (WordLines lines(text); lines.next();) {
    if (lines.is_comment()) continue;
    if (lines.words().size() < 2) lines.refuse("a line needs a label and the name of its class");
    const std::optional<double> number = number_in_word(lines.words()[0]);
    const std::string label = number ? fmt::format("{}", *number) : std::string(lines.words()[0]);
    if (classes.emplace(label, lines.from_word(1)).first->second != lines.from_word(1)) {
      lines.refuse(fmt::format("the label {} has a class already", label));
    }
  }
  if (classes.empty()) throw Error("it lists no classes");
  return classes;
}

}  // namespace rsmap::sensors
