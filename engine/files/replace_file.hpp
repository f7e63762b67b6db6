#pragma once

#include <filesystem>
#include <string_view>

namespace rsmap {

/// Writes the whole file or, on failure, leaves any earlier one as it was.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace rsmap
