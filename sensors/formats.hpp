#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <rsmap/reader.hpp>
#include <string_view>

// The command includes this without linking the sensors, so all of it is inline.
namespace rsmap::sensors {

enum class Format { yaml, image, carmen, ros1_bag, db3, mcap, folder };

struct Extension {
  std::string_view text;
  Format format;
};

inline constexpr auto extensions = std::to_array<Extension>({
    {".yaml", Format::yaml},
    {".yml", Format::yaml},
    {".png", Format::image},
    {".pgm", Format::image},
    {".log", Format::carmen},
    {".log.gz", Format::carmen},
    {".clf", Format::carmen},
    {".clf.gz", Format::carmen},
    {".bag", Format::ros1_bag},
    {".bag.gz", Format::ros1_bag},
    {".db3", Format::db3},
    {".db3.zstd", Format::db3},
    {".mcap", Format::mcap},
    {".mcap.zstd", Format::mcap},
    {"/", Format::folder},
});

/// Null if the path is not of a kind that the sensors read.
inline const Extension* extension_of(const std::filesystem::path& path) {
  std::string name = std::filesystem::is_directory(path) ? "/" : path.filename().string();
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const auto* found = std::ranges::find_if(extensions, [&](const Extension& one) { return name.ends_with(one.text); });
  return found == extensions.end() ? nullptr : found;
}

/// What IMPORT must know of the sensors before it calls `read`.
inline Reader describe_reader(decltype(Reader::read) read) {
  Reader reader{{}, {"resolution", "topic", "replace"}, std::move(read)};
  for (const Extension& extension : extensions) reader.extensions.emplace_back(extension.text);
  return reader;
}

}  // namespace rsmap::sensors
