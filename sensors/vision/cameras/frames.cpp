#include "vision/cameras/frames.hpp"

#include <fmt/format.h>

#include <map>
#include <opencv2/core/quaternion.hpp>
#include <opencv2/imgcodecs.hpp>

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;

Value column_of(const ImageSource& source) {
  if (const auto* path = std::get_if<fs::path>(&source)) return fs::weakly_canonical(fs::absolute(*path)).string();
  return std::get<Blob>(source);
}

ImageSource source_in(Value column) {
  if (const auto* path = std::get_if<std::string>(&column)) return fs::path(*path);
  return value_as<Blob>(std::move(column));
}

std::int64_t store_lens(Database& database, std::int64_t map_id, const Lens& lens) {
  database.execute("INSERT INTO camera_lens VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", map_id, lens.size.width,
                   lens.size.height, lens.fx, lens.fy, lens.cx, lens.cy, lens.fisheye,
                   fmt::format("[{}]", fmt::join(lens.distortion, ",")));
  return database.last_insert_rowid();
}

std::map<std::int64_t, Lens> load_lenses(Database& database, std::int64_t map_id) {
  std::map<std::int64_t, Lens> lenses;
  for (const auto& [id, width, height, fx, fy, cx, cy, fisheye, distortion] :
       database.query<std::int64_t, int, int, double, double, double, double, bool, std::string>(
           "SELECT id, width, height, fx, fy, cx, cy, fisheye, distortion FROM camera_lens WHERE map_id = ?", map_id)) {
    Lens& lens = lenses[id] = {{width, height}, fx, fy, cx, cy, fisheye};
    for (const auto& [coefficient] : database.query<double>("SELECT value FROM json_each(?)", distortion)) {
      lens.distortion.push_back(coefficient);
    }
  }
  return lenses;
}

void check_size(const CameraFrame& frame, const cv::Mat& image, std::string_view kind) {
  if (!frame.lens || frame.lens->size == image.size()) return;
  throw Error(fmt::format("the {} of {} has {} x {} pixels, but the calibration is for {} x {}", kind, frame.name,
                          image.cols, image.rows, frame.lens->size.width, frame.lens->size.height));
}

}  // namespace

cv::Mat decode_image(const ImageSource& source, int flags, const std::string& name) {
  const auto* path = std::get_if<fs::path>(&source);
  if (path && !fs::is_regular_file(*path)) throw Error(fmt::format("there is no image {}", path->string()));
  // A calibration is of the sensor's pixels, however the camera was held.
  flags |= cv::IMREAD_IGNORE_ORIENTATION;
  cv::Mat image;
  try {
    image = path ? cv::imread(*path, flags) : cv::imdecode(std::get<Blob>(source), flags);
  } catch (const cv::Exception&) {
    image.release();
  }
  if (image.empty()) throw Error(fmt::format("{} is damaged, or is not an image", path ? path->string() : name));
  return image;
}

Blob encode_image(const cv::Mat& image) {
  Blob contents;
  cv::imencode(image.depth() == CV_32F ? ".tiff" : ".png", image, contents);
  return contents;
}

cv::Mat3b CameraFrame::read_colours() const {
  cv::Mat3b colours = decode_image(image, cv::IMREAD_COLOR, name);
  check_size(*this, colours, "image");
  return colours;
}

cv::Mat1f CameraFrame::read_depth_m() const {
  if (!depth) return {};
  const cv::Mat stored = decode_image(*depth, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR, name);
  if (stored.type() != CV_16UC1 && stored.type() != CV_32FC1) {
    throw Error(fmt::format("the depth image of {} must have one channel, of 16-bit integers or 32-bit floats", name));
  }
  check_size(*this, stored, "depth image");
  const bool is_whole = stored.type() == CV_16UC1;
  cv::Mat1f depth_m;
  stored.convertTo(depth_m, CV_32F, is_whole ? depth_unit_m : 1);
  // Sensors mark a missing reading with either end of the range.
  if (is_whole) depth_m.setTo(0, stored == 65535);
  for (float& reading : depth_m) reading = std::isfinite(reading) && reading > 0 ? reading : 0;
  return depth_m;
}

void store_frames(Database& database, std::int64_t map_id, std::vector<CameraFrame>& frames) {
  Statement insert = database.prepare(
      "INSERT INTO camera_frame (map_id, lens_id, name, time_ns, depth_unit_m, image, depth, x, y, z, yaw, qx, qy, qz, "
      "qw) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  std::optional<Lens> lens;
  std::optional<std::int64_t> lens_id;
  for (CameraFrame& frame : frames) {
    if (frame.lens != lens)
      lens_id = frame.lens ? std::optional(store_lens(database, map_id, *frame.lens)) : std::nullopt;
    lens = frame.lens;
    insert.with(map_id, lens_id, frame.name, frame.time_ns, frame.depth_unit_m, column_of(frame.image),
                frame.depth ? column_of(*frame.depth) : nullptr);
    const cv::Affine3d pose = frame.pose.value_or(cv::Affine3d::Identity());
    const cv::Matx44d& m = pose.matrix;
    const cv::Quatd q = cv::Quatd::createFromRotMat(pose.rotation());
    int parameter = 7;
    for (const double number : {m(0, 3), m(1, 3), m(2, 3), std::atan2(m(1, 2), m(0, 2)), q.x, q.y, q.z, q.w}) {
      insert.bind(++parameter, frame.pose ? Value(number) : nullptr);
    }
    insert.finish();
    frame.id = database.last_insert_rowid();
  }
}

std::vector<CameraFrame> load_frames(Database& database, std::int64_t map_id) {
  const std::map<std::int64_t, Lens> lenses = load_lenses(database, map_id);
  Statement row = database.prepare(
      "SELECT id, name, time_ns, image, depth_unit_m, depth, lens_id, x, y, z, qw, qx, qy, qz FROM camera_frame "
      "WHERE map_id = ? ORDER BY id");
  std::vector<CameraFrame> frames;
  for (row.with(map_id); row.step();) {
    CameraFrame frame{.id = row.integer(0),
                      .name = row.text(1),
                      .time_ns = row.get<std::optional<std::int64_t>>(2),
                      .image = source_in(row.value(3)),
                      .depth_unit_m = row.real(4)};
    if (!row.is_null(5)) frame.depth = source_in(row.value(5));
    if (const auto lens = lenses.find(row.integer(6)); lens != lenses.end()) frame.lens = lens->second;
    if (!row.is_null(7)) {
      const cv::Quatd rotation(row.real(10), row.real(11), row.real(12), row.real(13));
      frame.pose = cv::Affine3d(rotation.toRotMat3x3(), cv::Vec3d(row.real(7), row.real(8), row.real(9)));
    }
    frames.push_back(std::move(frame));
  }
  return frames;
}

}  // namespace rsmap::sensors
