#include <fmt/core.h>

#include <algorithm>
#include <complex>
#include <rsmap/error.hpp>

#include "logs/input_file.hpp"
#include "logs/recording.hpp"
#include "logs/text_number.hpp"

namespace rsmap::sensors {
namespace {

constexpr size_t line_limit = 1U << 22;
constexpr std::string_view old_laser = "FLASER";
constexpr std::string_view new_laser = "ROBOTLASER1";

/// The words of a line, taken in turn.
class LogLine {
 public:
  explicit LogLine(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) throw Error("this is not a CARMEN log, which is plain text");
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    for (const char* end = text.begin(); end != text.end();) {
      const char* start = std::find_if_not(end, text.end(), is_blank);
      end = std::find_if(start, text.end(), is_blank);
      if (start == end || *start == '#') break;
      words_.emplace_back(start, end);
    }
  }

  [[nodiscard]] size_t left() const { return words_.size() - next_; }
  [[nodiscard]] std::string_view last(size_t from_end) const { return words_[words_.size() - from_end]; }

  void skip(size_t count) {
    if (count > left()) throw Error(fmt::format("this {} line is truncated after {} fields", words_[0], words_.size()));
    next_ += count;
  }

  std::string_view word() {
    skip(1);
    return words_[next_ - 1];
  }

  double number(bool finite = true) {
    const std::optional<double> value = number_in_word(word());
    if (!value || (finite && !std::isfinite(*value))) refuse("a number");
    return *value;
  }

  size_t count() {
    const double value = number();
    if (value < 0 || value > line_limit || value != std::floor(value)) refuse("a count");
    return static_cast<size_t>(value);
  }

  std::vector<float> ranges() {
    const size_t beams = count();
    if (beams > left()) throw Error(fmt::format("this line is truncated after {} of its {} readings", left(), beams));
    std::vector<float> ranges_m(beams);
    for (float& range : ranges_m) range = static_cast<float>(number(false));
    return ranges_m;
  }

 private:
  [[noreturn]] void refuse(std::string_view expected) const {
    throw Error(fmt::format("field {} is '{:.30}', but must be {}", next_, words_[next_ - 1], expected));
  }

  std::vector<std::string_view> words_;
  size_t next_ = 0;
};

/// The scans of one kind of line.
struct LaserLines {
  std::vector<Scan> scans;
  /// Where the first scan lay, seen from its odometry pose.
  std::complex<double> mounting;
  /// Whether any other lay elsewhere, as it does once a mapper has corrected it.
  bool leaves_odometry = false;

  /// Reads the laser's pose, the odometry pose and, at the end, the time, the host and the logger's time.
  void add(Scan scan, LogLine& line) {
    scan.position.x = line.number();
    scan.position.y = line.number();
    scan.yaw = line.number();
    const std::complex<double> from_odometry{scan.position.x - line.number(), scan.position.y - line.number()};
    const std::complex<double> offset = from_odometry * std::polar(1.0, -line.number());
    if (scans.empty()) mounting = offset;
    leaves_odometry = leaves_odometry || std::abs(offset - mounting) > 0.02;

    line.skip(std::max<size_t>(line.left(), 3) - 3);
    // A double holds the microseconds that the logger writes, and no more.
    if (const double time_s = line.number(); std::abs(time_s) < 9e9) scan.time_ns = std::llround(time_s * 1e6) * 1000;
    line.skip(2);
    scans.push_back(std::move(scan));
  }
};

class CarmenLog {
 public:
  /// Only a file's last line can be unfinished.
  void read_line(LogLine line, bool is_finished) {
    if (line.left() == 0) return;
    const std::string_view kind = line.word();
    if (kind == old_laser) return read_old_laser(line);
    if (kind == new_laser) return read_new_laser(line);
    if (kind == "PARAM" && line.left() >= 2 && line.word() == "laser_front_laser_fov") {
      // Radians in some versions, and degrees in others.
      const double angle = line.number();
      if (angle > 0) field_of_view_ = angle < 7 ? angle : angle * CV_PI / 180;
    }
    // GMapping writes these among the poses that it has corrected.
    if (kind == "NEFF") from_mapper_ = true;
    if (is_finished) return;
    if (kind == "ODOM") return line.skip(9);
    for (const std::string_view whole : {old_laser, new_laser, std::string_view("ODOM")}) {
      if (whole.starts_with(kind)) line.skip(line.left() + 1);
    }
  }

  std::vector<Scan> finish(const std::string& name, const std::string& topic, const Warn& warn) {
    if (!topic.empty() && topic != old_laser && topic != new_laser) {
      throw Error(fmt::format("{}: the topic of a CARMEN log is FLASER or ROBOTLASER1, not {}", name, topic));
    }
    // A log that has both has each scan twice.
    const bool use_old = topic.empty() ? new_.scans.empty() : topic == old_laser;
    LaserLines& lines = use_old ? old_ : new_;
    if (lines.scans.empty()) {
      throw Error(fmt::format("{} has no {} lines, which hold a CARMEN log's scans", name,
                              topic.empty() ? "FLASER or ROBOTLASER1" : topic));
    }
    if (!from_mapper_ && !lines.leaves_odometry) {
      warn(fmt::format("{}: the poses seem to be only odometry, which drifts; for a true map, run SLAM first", name));
    }
    // FLASER lines do not say which reading means a miss, but it is the greatest, and no laser's is under 4 m.
    const float miss_m = use_old && greatest_m_ >= 4 ? greatest_m_ - 0.01F : laser_reach_m;
    for (Scan& scan : lines.scans) scan.keep_ranges(0, std::min(miss_m, laser_reach_m));
    return std::move(lines.scans);
  }

 private:
  void read_old_laser(LogLine& line) {
    Scan scan{.frame = "front_laser", .first_angle = -field_of_view_ / 2, .ranges_m = line.ranges()};
    if (line.left() > 9) throw Error(fmt::format("this line has more than its {} readings", scan.beams()));
    // An even count lacks the last beam.
    scan.angle_step = field_of_view_ / std::max(1, scan.beams() - scan.beams() % 2);
    for (const float range : scan.ranges_m) greatest_m_ = std::max(greatest_m_, range);
    old_.add(std::move(scan), line);
  }

  void read_new_laser(LogLine& line) {
    Scan scan{.frame = "front_laser"};
    line.skip(1);  // The laser's type.
    scan.first_angle = line.number();
    line.skip(1);  // Its field of view.
    scan.angle_step = line.number();
    const double most_m = line.number();
    line.skip(2);  // Its accuracy and remission mode.
    scan.ranges_m = line.ranges();
    if (scan.angle_step == 0) throw Error("the angular resolution is 0");
    scan.keep_ranges(0, static_cast<float>(most_m - 0.01));

    // Two poses, four fields of motion, and the times around the host's name. Later versions put remissions before
    // them, and one more field of motion.
    constexpr size_t least = 13;
    if (line.left() != least || number_in_word(line.last(2))) line.skip(line.count());
    if (line.left() < least || (line.left() == least && number_in_word(line.last(2)))) line.skip(line.left() + 1);
    if (line.left() > least + 1) throw Error(fmt::format("this line has more than its {} readings", scan.beams()));
    new_.add(std::move(scan), line);
  }

  LaserLines old_;
  LaserLines new_;
  double field_of_view_ = CV_PI;
  float greatest_m_ = 0;
  bool from_mapper_ = false;
};

}  // namespace

Recording read_carmen_log(const std::filesystem::path& path, const std::string& topic, const Warn& warn) {
  InputFile file(path);
  CarmenLog log;
  size_t line_number = 1;
  try {
    std::string line;
    char previous = 0;
    while (!file.at_end()) {
      for (const char letter : file.take_some(line_limit)) {
        if (letter != '\n' && letter != '\r') {
          line += letter;
        } else if (letter == '\r' || previous != '\r') {
          log.read_line(LogLine(line), true);
          line.clear();
          ++line_number;
        }
        previous = letter;
      }
      if (line.size() > line_limit) throw Error("this is not a CARMEN log: the line is longer than 4 MiB");
    }
    log.read_line(LogLine(line), false);
  } catch (const Error& error) {
    throw Error(fmt::format("{}:{}: {}", path.string(), line_number, error.what()));
  }
  return {.scans = log.finish(path.string(), topic, warn), .files = {path}};
}

}  // namespace rsmap::sensors
