#include <fmt/os.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "in_parallel.hpp"
#include "scans/fitting.hpp"
#include "scenario.hpp"
#include "store/schema.hpp"
#include "tracking/laser_view.hpp"
#include "traffic.hpp"

namespace rsmap::simulator {
namespace {

using sensors::LaserView;
using sensors::Scan;

constexpr int frames = 50;
constexpr auto types = std::to_array<std::string_view>({"person", "cyclist", "car", "pole", "tree", "wall"});

/// A row of `sighting`.
struct Seen {
  std::int64_t time_ns = 0;
  std::string sensor;
  cv::Point2d position;
  std::optional<double> length_m, width_m, height_m, seen_through;
  std::optional<std::string> look, type, guesses;
  std::optional<int> true_track;
  bool true_moves = false;
};

/// One scene's sensor and detector: what they measure, and how badly.
class Perception {
 public:
  explicit Perception(Random& random)
      : random_(random),
        noise_m_(random.log_between(0.02, 0.2)),
        missed_(random.log_between(0.01, 0.2)),
        false_per_frame_(random.log_between(0.03, 0.9)),
        split_(random.between(0, 0.1)),
        size_noise_(random.log_between(0.03, 0.25)),
        look_noise_(random.log_between(0.1, 0.9)),
        confusion_(random.between(0.3, 2)),
        has_size_(random.chance(0.7)),
        has_height_(has_size_ && random.chance(0.7)),
        has_look_(random.chance(0.4)),
        has_type_(random.chance(0.7)),
        has_rays_(random.chance(0.6)) {}

  /// Adds what is found in one of the views. `things` are as they were then.
  void perceive(std::span<const LaserView> views, size_t frame, const std::vector<int>& owners,
                const std::vector<RoadUser>& things, std::vector<Seen>& found) {
    const LaserView& view = views[frame];
    for (const auto& [owner, points] : lumps(view, owners)) {
      if (points.size() < 2 || random_.chance(missed_)) continue;
      std::span<const cv::Point2d> own = points;
      // A large thing may fall in two, and the smaller part is a false sighting.
      if (cv::norm(own.back() - own.front()) > 1.5 && own.size() > 8 && random_.chance(split_)) {
        const size_t cut = 2 + random_.below(own.size() / 2 - 2);
        found.push_back(describe(views, frame, own.first(cut), things[owner]));
        own = own.subspan(cut);
      }
      found.push_back(describe(views, frame, own, things[owner]));
      found.back().true_track = owner;
    }
    if (!random_.chance(false_per_frame_)) return;
    RoadUser phantom = things[random_.below(things.size())];
    const cv::Point2d at = view.pose.inverse()(phantom.position + cv::Point2d(random_.noise(3), random_.noise(3)));
    phantom.velocity = {};
    std::ranges::reverse(phantom.look);
    found.push_back(describe(views, frame, std::array{at, at + cv::Point2d(random_.noise(0.4), 0.1)}, phantom));
  }

 private:
  /// The echoes of each thing. Things that touch run together, under the one with more echoes.
  static std::map<int, std::vector<cv::Point2d>> lumps(const LaserView& view, const std::vector<int>& owners) {
    std::map<int, std::vector<cv::Point2d>> lumps;
    const int beams = view.scan().beams();
    for (int beam = 0; beam < beams; ++beam) {
      if (owners[beam] >= 0) lumps[owners[beam]].push_back(view.echo(beam));
    }
    for (int beam = 1; beam < beams; ++beam) {
      if (owners[beam] == owners[beam - 1] || !(cv::norm(view.echo(beam) - view.echo(beam - 1)) < 0.25)) continue;
      auto* larger = &lumps[owners[beam]];
      auto* smaller = &lumps[owners[beam - 1]];
      if (larger->size() < smaller->size()) std::swap(larger, smaller);
      larger->insert(larger->end(), smaller->begin(), smaller->end());
      smaller->clear();
    }
    return lumps;
  }

  Seen describe(std::span<const LaserView> views, size_t frame, std::span<const cv::Point2d> points,
                const RoadUser& thing) {
    const LaserView& view = views[frame];
    const sensors::Scatter scatter(points);
    Seen seen{view.scan().time_ns.value_or(0), view.scan().frame,
              view.pose(scatter.mean()) + cv::Point2d(random_.noise(noise_m_), random_.noise(noise_m_))};
    seen.true_moves = thing.speed() > 0.3;
    const auto extent_m = [&](cv::Point2d way) {
      const auto [low, high] = std::ranges::minmax(points, {}, [&](cv::Point2d point) { return way.dot(point); });
      return (way.dot(high - low) + 0.05) * std::exp(random_.noise(size_noise_));
    };
    if (has_size_) {
      seen.length_m = extent_m(sensors::turned_left(scatter.normal({1, 0})));
      seen.width_m = extent_m(scatter.normal({1, 0}));
    }
    if (has_height_) seen.height_m = thing.height_m * std::exp(random_.noise(size_noise_ / 2));
    if (has_look_) {
      std::vector<double> look = thing.look;
      for (double& share : look) share *= std::exp(random_.noise(look_noise_));
      seen.look = fmt::format("[{:.3f}]", fmt::join(look, ","));
    }
    if (has_type_) guess_type(thing.type, seen);
    if (has_rays_) {
      sensors::Fates fates;
      for (const size_t other : {frame - 4, frame - 2, frame + 2, frame + 4}) {
        if (other < views.size()) views[other].follow(view, points, fates);
      }
      const double share = static_cast<double>(fates.gone) / std::max(1, fates.gone + fates.stayed);
      // Leaves and thin things let beams through, and poses err.
      seen.seen_through = std::min(1.0, share * random_.between(0.6, 1) + std::abs(random_.noise(0.1)));
    }
    return seen;
  }

  void guess_type(std::string_view truth, Seen& seen) {
    std::vector<double> odds;
    odds.reserve(types.size());
    for (const std::string_view type : types) odds.push_back(std::exp(4 * (type == truth) + random_.noise(confusion_)));
    const double sum = cv::sum(odds)[0];
    std::vector<std::string> items;
    items.reserve(types.size());
    for (size_t i = 0; i < types.size(); ++i) items.push_back(fmt::format("\"{}\":{:.3f}", types[i], odds[i] / sum));
    seen.type = types[std::ranges::max_element(odds) - odds.begin()];
    seen.guesses = fmt::format("{{{}}}", fmt::join(items, ","));
  }

  Random& random_;
  float noise_m_, missed_, false_per_frame_, split_, size_noise_, look_noise_, confusion_;
  bool has_size_, has_height_, has_look_, has_type_, has_rays_;
};

std::vector<Seen> simulate_crossing(std::uint64_t seed) {
  Random random(seed);
  Traffic traffic(random);
  Perception perception(random);
  const double interval_s = random.log_between(0.07, 0.4);
  // Two sensors may take turns, unevenly.
  const double turn = random.chance(0.12) ? random.between(0.1, 0.9) : 0;
  std::vector<Scan> scans;
  std::vector<std::vector<int>> owners;
  std::vector<std::vector<RoadUser>> things;
  double time_s = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const bool is_second = turn > 0 && frame % 2 == 1;
    const double step_s = interval_s * (is_second ? turn : 1 - turn);
    traffic.advance(step_s, random);
    time_s += step_s;
    constexpr int beams = 900;
    Scan& scan = scans.emplace_back(Scan{std::llround(time_s * 1e6) * 1000, is_second ? "second" : "first",
                                         traffic.carrier.position + cv::Point2d(0, is_second), 0, -CV_PI,
                                         2 * CV_PI / beams, std::vector<float>(beams)});
    owners.push_back(traffic.outlines().cast(scan, traffic.reach_m));
    things.push_back(traffic.things);
  }
  const std::vector<LaserView> views(scans.begin(), scans.end());
  std::vector<Seen> found;
  for (size_t frame = 0; frame < views.size(); ++frame) {
    perception.perceive(views, frame, owners[frame], things[frame], found);
  }
  return found;
}

void write_table(const std::filesystem::path& folder, std::uint64_t seed) {
  auto file = fmt::output_file((folder / "crossing.csv").string());
  file.print("time_s,sensor,x,y,type,true_track,true_moves\n");
  for (const Seen& seen : simulate_crossing(seed)) {
    file.print("{:.6f},{},{:.3f},{:.3f},{},{},{:d}\n", seen.time_ns / 1e9, seen.sensor, seen.position.x,
               seen.position.y, seen.type.value_or(""), seen.true_track ? std::to_string(*seen.true_track) : "",
               seen.true_moves);
  }
}

void add_crossings(Database& database, std::uint64_t first_seed, int count) {
  Statement insert = database.prepare(R"(
    INSERT INTO sighting (map_id, time_ns, sensor, x, y, length_m, width_m, height_m, seen_through, look, type, guesses,
                          true_track, true_moves) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))");
  make_in_parallel(first_seed, count, simulate_crossing, [&](std::uint64_t seed, const std::vector<Seen>& found) {
    const std::int64_t map_id = sensors::add_map(database, fmt::format("crossing {}", seed), "rsmap-simulate");
    database.execute("UPDATE map SET setting = 'sightings' WHERE id = ?", map_id);
    for (const Seen& seen : found) {
      insert
          .with(map_id, seen.time_ns, seen.sensor, seen.position.x, seen.position.y, seen.length_m, seen.width_m,
                seen.height_m, seen.seen_through, seen.look, seen.type, seen.guesses, seen.true_track, seen.true_moves)
          .finish();
    }
  });
}

const Scenario crossings("crossings", "timed sightings of people and traffic whose ways cross", write_table,
                         add_crossings);

}  // namespace
}  // namespace rsmap::simulator
