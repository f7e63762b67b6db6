#include "vision/cameras/stereo.hpp"

#include <fmt/core.h>

#include <opencv2/calib3d.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace rsmap::sensors {
namespace {

/// With less, an error of a quarter of a pixel is a twentieth of the depth or more.
constexpr float least_parallax_px = 5;

bool is_rectified(const Calibration& camera) {
  return camera.lens == camera.rectified_lens() && camera.rectification == cv::Matx33d::eye();
}

cv::Mat3b rectified(const cv::Mat3b& image, const Calibration& camera) {
  if (is_rectified(camera)) return image;
  const Lens& lens = camera.lens;
  const cv::Matx33d wanted = camera.rectified_lens().matrix();
  cv::Mat columns;
  cv::Mat rows;
  if (lens.fisheye) {
    cv::fisheye::initUndistortRectifyMap(lens.matrix(), lens.distortion, camera.rectification, wanted, image.size(),
                                         CV_32FC1, columns, rows);
  } else {
    cv::initUndistortRectifyMap(lens.matrix(), lens.distortion, camera.rectification, wanted, image.size(), CV_32FC1,
                                columns, rows);
  }
  cv::Mat3b result;
  cv::remap(image, result, columns, rows, cv::INTER_LINEAR);
  return result;
}

}  // namespace

cv::Mat1f disparities(const cv::Mat3b& left, const cv::Mat3b& right) {
  constexpr int block = 3;
  constexpr int unit = 3 * block * block;
  const int range = std::clamp(left.cols / 7 / 16 * 16 + 16, 32, 256);
  // The matcher skips as many columns as it searches, which a margin wins back.
  std::array<cv::Mat, 2> padded;
  cv::copyMakeBorder(left, padded[0], 0, 0, range, 0, cv::BORDER_REPLICATE);
  cv::copyMakeBorder(right, padded[1], 0, 0, range, 0, cv::BORDER_REPLICATE);
  cv::Mat1s sixteenths;
  cv::StereoSGBM::create(0, range, block, 8 * unit, 32 * unit, 1, 0, 10, 100, 2, cv::StereoSGBM::MODE_SGBM_3WAY)
      ->compute(padded[0], padded[1], sixteenths);
  cv::Mat1f found(left.size());
  found.forEach([&](float& disparity, const int* at) {
    disparity = sixteenths(at[0], at[1] + range) / 16.0F;
    if (disparity <= 0 || disparity > at[1]) disparity = NAN;
  });
  return found;
}

void add_stereo_depth(CameraFrame& frame, const ImageSource& right_image, const Calibration& left,
                      const Calibration& right) {
  const double parallax_px_m = left.projection(0, 3) - right.projection(0, 3);
  if (parallax_px_m <= 0) {
    throw Error(
        "by the calibration, the right camera is not to the right of the left one: its projection needs a "
        "fourth number of minus fx times the baseline");
  }
  const cv::Mat3b left_colours = rectified(frame.read_colours(), left);
  const cv::Mat3b right_colours = decode_image(right_image, cv::IMREAD_COLOR, frame.name);
  if (right_colours.size() != left_colours.size()) {
    throw Error(fmt::format("the left and right images of {} differ in size", frame.name));
  }
  const double offset_px = right.projection(0, 2) - left.projection(0, 2);
  cv::Mat1f depth_m = disparities(left_colours, rectified(right_colours, right));
  for (float& value : depth_m) value = value + offset_px >= least_parallax_px ? parallax_px_m / (value + offset_px) : 0;
  frame.depth = encode_image(depth_m);
  if (is_rectified(left)) return;
  frame.image = encode_image(left_colours);
  frame.lens = left.rectified_lens();
  frame.lens->size = left_colours.size();
  if (frame.pose) frame.pose = *frame.pose * cv::Affine3d(left.rectification.t());
}

}  // namespace rsmap::sensors
