#pragma once

#include <algorithm>
#include <filesystem>
#include <rsmap/reader.hpp>
#include <string_view>

// The command includes this without linking the sensors, so all of it is inline.
namespace rsmap::sensors {

/// `WITH (some_name = ...)` in IMPORT, and `--some-name` in `rsmap map`.
struct ImportOption {
  enum class Type { text, number, flag };

  std::string_view name;
  Type type;
  std::string_view help;
};

/// Describes one way for files to become rows. An import runs the first wanted importer that makes a map, and then
/// every wanted one that adds to it. If none makes a map, they add to the stored map that the import names.
struct Importer {
  enum class Role { makes_map, adds_to_map };

  /// That of its ImportFunction.
  std::string_view name;
  /// The module that holds the function, which is loaded when needed. Empty for the sensors library itself.
  std::string_view module;
  Role role;
  /// In lower case, with the dot; "/" is a folder.
  std::vector<std::string> extensions;
  std::vector<ImportOption> options;
  /// Without one, it is wanted for its extensions, and if it adds to a map, for its options too.
  bool (*is_wanted)(const Import&) = nullptr;
};

using Importers = std::vector<Importer>;

inline bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  std::string name = std::filesystem::is_directory(path) ? "/" : path.filename().string();
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return name.ends_with(extension);
}

}  // namespace rsmap::sensors
