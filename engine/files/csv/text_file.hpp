#pragma once

#include <optional>
#include <string>

namespace rsmap::csv {

/// The file's content as UTF-8, less any byte-order mark. Without `encoding`, it must be UTF-8 already.
std::string read_text_file(const std::string& path, const std::optional<std::string>& encoding);

}  // namespace rsmap::csv
