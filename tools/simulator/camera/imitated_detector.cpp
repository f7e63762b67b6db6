#include <map>

#include "camera/photograph.hpp"

namespace rsmap::simulator {

std::vector<sensors::Detection> imitate_detector(const StreetScene& scene, const cv::Mat1i& things, Random& random) {
  std::map<int, cv::Rect> boxes;
  for (int y = 0; y < things.rows; ++y) {
    for (int x = 0; x < things.cols; ++x) {
      if (things(y, x) >= 0) boxes[things(y, x)] |= cv::Rect(x, y, 1, 1);
    }
  }
  std::vector<sensors::Detection> found;
  const auto report = [&](const char* label, float score, const cv::Rect2f& box) {
    const cv::Point2f shift{random.noise(0.06F) * box.width, random.noise(0.06F) * box.height};
    const cv::Size2f size{box.width * std::exp(random.noise(0.1F)), box.height * std::exp(random.noise(0.1F))};
    found.push_back({label, score, cv::Rect2f(box.tl() + shift, size)});
  };
  const auto mistake = [&] { return std::array{"car", "person", "person", "stop sign"}[random.below(4)]; };
  const auto low_score = [&] { return 0.2F + 0.5F * std::pow(random.between(0, 1), 3.0F); };

  for (const auto& [index, box] : boxes) {
    const StreetClass type = scene.things[index].type;
    const float clarity = std::clamp((box.height - 6.0F) / 30, 0.0F, 1.0F);
    if (type == StreetClass::car || type == StreetClass::person) {
      if (random.chance(0.85F * std::sqrt(clarity)))
        report(name_of(type), random.between(0.2F, 0.5F + clarity / 2), box);
    } else if (type == StreetClass::pole && random.chance(0.2F * clarity)) {
      report("stop sign", random.between(0.2F, 0.9F), {box.tl(), cv::Size(box.width, box.height / 4 + 1)});
    } else if (box.width < things.rows / 2 && random.chance(0.04F * clarity)) {
      const char* label = mistake();
      report(label, low_score(), box);
    }
  }
  for (int left = random.below(3); left > 0; --left) {
    const float height = things.rows * random.log_between(0.08F, 0.4F);
    const cv::Rect2f box{random.between(0, things.cols), random.between(0.3F, 0.6F) * things.rows,
                         height * random.log_between(0.35F, 2), height};
    const char* label = mistake();
    report(label, low_score(), box);
  }
  return found;
}

}  // namespace rsmap::simulator
