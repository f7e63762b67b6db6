#include "vision/cameras/image_files.hpp"

#include <fmt/core.h>

#include <cstring>
#include <map>
#include <regex>
#include <rsmap/error.hpp>

#include "vision/cameras/importers.hpp"
#include "vision/cameras/network.hpp"

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;

/// Frame numbers have neither a point nor so many digits.
ImageFile image_at(const fs::path& path) {
  const std::string stem = frame_stem(path);
  const std::optional<double> time = finite_number(stem);
  const bool is_time = time && (stem.find('.') != std::string::npos ? *time < 9e9 : *time > 1e18 && *time < 9e18);
  return {path, is_time ? std::optional(nanoseconds_of(*time)) : std::nullopt};
}

ImageFile listed_image(const TextLine& line, const fs::path& folder) {
  // The name is what lies between the numbers, so it may hold spaces.
  static const std::regex parts(
      R"re((?:([-+.0-9eE]+)[ \t,]+)?"?(.*\.[A-Za-z]{3,4})"?(?:[ \t,]+([^A-DF-Za-df-z]*))?)re");
  std::smatch match;
  if (line.text.size() > 2000 || !std::regex_match(line.text, match, parts)) {
    throw Error(line.place + ": expected [time] image [pose]");
  }
  ImageFile image = image_at(folder / match.str(2));
  if (!fs::is_regular_file(image.path))
    throw Error(fmt::format("{}: there is no image {}", line.place, image.path.string()));
  if (match[1].matched) image.time_ns = nanoseconds_of(line.number(match.str(1)));
  if (match[3].length() > 0) image.pose = parse_pose({match.str(3), line.place});
  return image;
}

}  // namespace

bool is_depth_image(const fs::path& path) { return strcasestr(path.filename().c_str(), "depth") != nullptr; }

std::string frame_stem(const fs::path& path) {
  static const std::regex kind("[-._]?(colou?r|rgb|depth|left|right)[-._]?", std::regex::icase);
  return std::regex_replace(path.stem().string(), kind, "");
}

std::vector<ImageFile> list_images(const fs::path& source, bool wants_depth) {
  std::vector<ImageFile> images;
  if (fs::is_directory(source)) {
    std::vector<fs::path> files = files_ending(source, {image_extensions.begin(), image_extensions.end()});
    const auto is_other_kind = [&](const fs::path& file) { return is_depth_image(file) != wants_depth; };
    if (!wants_depth || !std::ranges::all_of(files, is_other_kind)) std::erase_if(files, is_other_kind);
    std::ranges::transform(files, std::back_inserter(images), image_at);
  } else if (is_image(source)) {
    if (!fs::exists(source)) throw Error(fmt::format("there is no image {}", source.string()));
    images = {image_at(source)};
  } else {
    for (const TextLine& line : read_text_lines(source)) images.push_back(listed_image(line, source.parent_path()));
  }
  if (images.empty()) throw Error(fmt::format("{} holds no images", source.string()));
  return images;
}

std::vector<std::optional<fs::path>> partners_of(const std::vector<ImageFile>& images,
                                                 const std::vector<ImageFile>& others) {
  std::map<std::string, fs::path> by_name;
  std::map<std::int64_t, fs::path> by_time;
  for (const ImageFile& other : others) {
    by_name[frame_stem(other.path)] = other.path;
    if (other.time_ns) by_time[*other.time_ns] = other.path;
  }
  std::vector<std::optional<fs::path>> partners(images.size());
  for (size_t i = 0; i < images.size(); ++i) {
    const auto named = by_name.find(frame_stem(images[i].path));
    if (named != by_name.end() && by_name.size() == others.size()) partners[i] = named->second;
    if (partners[i] || !images[i].time_ns) continue;
    const std::int64_t time_ns = *images[i].time_ns;
    std::int64_t gap_ns = same_moment_ns;
    for (auto near = by_time.lower_bound(time_ns - gap_ns); near != by_time.end(); ++near) {
      if (std::abs(near->first - time_ns) > gap_ns) break;
      gap_ns = std::abs(near->first - time_ns);
      partners[i] = near->second;
    }
  }
  if (std::ranges::any_of(partners, [](const auto& partner) { return partner.has_value(); })) return partners;
  if (images.size() != others.size()) {
    throw Error(fmt::format("cannot pair the {} images from {} on with the {} from {} on: no names or times match",
                            images.size(), images[0].path.string(), others.size(), others[0].path.string()));
  }
  std::ranges::transform(others, partners.begin(), &ImageFile::path);
  return partners;
}

}  // namespace rsmap::sensors
