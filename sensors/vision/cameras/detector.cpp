#include <fmt/core.h>

#include <fstream>
#include <opencv2/imgproc.hpp>
#include <regex>

#include "text/text_file.hpp"
#include "vision/cameras/detections.hpp"
#include "vision/cameras/detector_outputs.hpp"
#include "vision/cameras/network.hpp"

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;

/// Ultralytics writes them at the end of the file, as {0: 'person', 1: 'bicycle'}.
std::vector<std::string> names_inside(const fs::path& onnx) {
  std::ifstream file(onnx, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(fs::file_size(onnx) - std::min<std::uintmax_t>(fs::file_size(onnx), 1 << 17)));
  const std::string tail{std::istreambuf_iterator<char>(file), {}};
  const size_t start = tail.rfind("{0: ");
  if (start == std::string::npos) return {};
  const std::string list = tail.substr(start, tail.find('}', start) - start);
  static const std::regex entry(R"(\d+: (['"])(.{0,100}?)\1(?=,|$))");
  std::vector<std::string> names;
  for (std::sregex_iterator match(list.begin(), list.end(), entry), end; match != end; ++match) {
    names.push_back(match->str(2));
  }
  return names;
}

std::vector<std::string> class_names(const VisionNetwork& network, ImportJob& job) {
  const fs::path& model = network.files()[0];
  fs::path path = job.text("detector_names");
  if (path.empty()) {
    if (std::vector<std::string> inside = names_inside(model); !inside.empty()) return inside;
    const std::vector<fs::path> beside = files_ending(fs::absolute(model).parent_path(), {".names"});
    path = beside.size() == 1 ? beside[0] : fs::path(model).replace_extension(".names");
    if (!fs::exists(path)) {
      job.database.warn(
          fmt::format("{} has no names for its classes: give a file of them as detector_names", model.string()));
      return {};
    }
  }
  job.files.push_back(path);
  std::vector<std::string> names;
  for (const TextLine& line : read_text_lines(path)) names.push_back(line.text);
  return names;
}

/// The whole image, and if squeezing it into the network's shape would waste half of that, overlapping parts too.
std::vector<cv::Rect> windows_in(cv::Size image, cv::Size input) {
  std::vector<cv::Rect> windows = {{{}, image}};
  const int width = image.height * input.width / input.height;
  if (image.width < 2 * width || width == 0) return windows;
  const int steps = std::min(cvCeil(2.0 * (image.width - width) / width), 16);
  for (int step = 0; step <= steps; ++step)
    windows.emplace_back((image.width - width) * step / steps, 0, width, image.height);
  return windows;
}

/// Keeps the best of the boxes that show the same thing under the same label.
std::vector<Detection> without_repeats(std::vector<Detection> all) {
  std::ranges::stable_sort(all, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& one : all) {
    const auto repeats = [&](const Detection& better) {
      const double shared = (one.box & better.box).area();
      return one.label == better.label && shared > 0.45 * (one.box.area() + better.box.area() - shared);
    };
    if (std::ranges::none_of(kept, repeats)) kept.push_back(one);
  }
  return kept;
}

class Detector {
 public:
  Detector(const fs::path& path, ImportJob& job)
      : network_(path),
        names_(class_names(network_, job)),
        input_(network_.input_size()),
        threshold_(job.number("detector_threshold").value_or(0.2)) {
    std::ranges::copy(network_.files(), std::back_inserter(job.files));
    if (!(threshold_ > 0 && threshold_ <= 1)) throw Error("detector_threshold must be above 0, and at most 1");
    if (const std::optional<double> side = job.number("detector_size")) {
      if (!(*side >= 16 && *side <= 4096)) throw Error("detector_size must be from 16 to 4096 pixels");
      input_ = {cvRound(*side), cvRound(*side)};
    }
    if (input_.empty())
      throw Error(fmt::format("{} leaves the size of its input open: give detector_size", path.string()));
    const std::string pixels = job.text("detector_pixels");
    to_input_ = network_pixels(pixels.empty() ? "unit" : pixels, "detector_pixels");
  }

  std::vector<Detection> detect(const cv::Mat3b& image) {
    std::vector<Detection> all;
    for (const cv::Rect& window : windows_in(image.size(), input_)) {
      for (Detection& found : detect_in(image(window))) {
        // What a window cuts through is whole in another.
        const double margin = 0.02 * window.width;
        if (window.x > 0 && found.box.x < margin) continue;
        if (window.br().x < image.cols && found.box.br().x > window.width - margin) continue;
        found.box += cv::Point2d(window.tl());
        all.push_back(std::move(found));
      }
    }
    return without_repeats(std::move(all));
  }

 private:
  /// Darknet's networks are trained on stretched images, and most others on padded ones.
  std::vector<Detection> detect_in(const cv::Mat3b& image) {
    const double shrink = std::min(1.0 * input_.width / image.cols, 1.0 * input_.height / image.rows);
    const cv::Size fitted(std::max(1, cvRound(image.cols * shrink)), std::max(1, cvRound(image.rows * shrink)));
    const cv::Size size = network_.is_darknet() ? input_ : fitted;
    const cv::Rect used({(input_.width - size.width) / 2, (input_.height - size.height) / 2}, size);
    cv::Mat3b padded(input_, cv::Vec3b::all(114));
    cv::resize(image, padded(used), size);
    cv::Mat3f pixels;
    cv::transform(cv::Mat3f(padded), pixels, to_input_);

    const std::vector<cv::Mat> outputs = network_.run(cv::dnn::blobFromImage(pixels));
    std::vector<ScoredBox> boxes;
    try {
      boxes = boxes_in(outputs, {input_, static_cast<int>(names_.size()), network_.is_darknet()}, threshold_);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", network_.files()[0].string(), error.what()));
    }
    std::vector<Detection> found;
    const cv::Size2d scale(1.0 * image.cols / size.width, 1.0 * image.rows / size.height);
    for (const auto& [number, score, whole_box] : boxes) {
      const cv::Rect2d box = (whole_box & cv::Rect2d(used)) - cv::Point2d(used.tl());
      if (!(box.area() > 0)) continue;
      found.push_back(
          {number >= 0 && number < std::ssize(names_) ? names_[number] : fmt::format("class {}", number),
           score,
           {box.x * scale.width, box.y * scale.height, box.width * scale.width, box.height * scale.height}});
    }
    return found;
  }

  VisionNetwork network_;
  std::vector<std::string> names_;
  cv::Size input_;
  float threshold_;
  cv::Matx34f to_input_;
};

}  // namespace

FrameDetections run_detector(const fs::path& network, const std::vector<CameraFrame>& frames, ImportJob& job) {
  Detector detector(network, job);
  FrameDetections found;
  for (const CameraFrame& frame : frames) found.push_back(detector.detect(frame.read_colours()));
  return found;
}

}  // namespace rsmap::sensors
