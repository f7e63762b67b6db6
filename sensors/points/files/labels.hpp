#pragma once

#include "points/files/builder.hpp"

namespace rsmap::sensors {

/// SemanticKITTI's binary .label, or text with a label on each line.
void read_point_labels(std::string_view bytes, bool is_binary, CloudBuilder& builder);

/// Lines of a label and the name of its class.
std::map<std::string, std::string> read_classes(std::string_view text);

}  // namespace rsmap::sensors
