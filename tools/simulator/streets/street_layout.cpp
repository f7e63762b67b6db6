// Lays out streets, and lines them with things.

#include <array>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "streets/things.hpp"

namespace rsmap::simulator {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

enum class District { town, suburb, campus, lane, highway };

/// One side of a street. Its strips end at these distances from the middle line, in this order.
struct Roadside {
  StreetLine line;
  /// 1 on the left, -1 on the right.
  float side;
  float parking_m;
  float verge_m;
  float pavement_m;

  [[nodiscard]] cv::Point2f at(float along_m, float out_m) const { return line.at(along_m, side * out_m); }
  [[nodiscard]] float kerb_m() const { return line.width_m / 2; }
};

class StreetPlanner {
 public:
  StreetPlanner(std::uint64_t seed, StreetWishes wishes) : random_(seed), wishes_(wishes) {
    using enum District;
    constexpr std::array districts{town, town, suburb, suburb, suburb, campus, lane, highway};
    district_ = wishes.crossing ? town : districts.at(random_.below(districts.size()));
    leafiness_ = random_.log_between(0.4F, 2.5F) * (district_ == town ? 0.4F : 1);
  }

  StreetScene plan() {
    draw_streets();
    paint_zones();
    shape_ground();
    for (const Roadside& side : sides_) {
      if (!is_rural()) add_plots(side);
      if (is_rural()) add_roadside_barriers(side);
      park_cars(side);
      furnish(side);
      if (wishes_.traffic) add_traffic(side);
    }
    for (const StreetThing& car : parked_) park(car.position, car.yaw);
    for (const Roadside& side : sides_) plant(side);
    return std::move(scene_);
  }

 private:
  [[nodiscard]] bool is_rural() const { return district_ >= District::lane; }

  void draw_streets() {
    const auto bend = [&] { return wishes_.crossing || random_.chance(0.5F) ? 0 : random_.noise(0.006F); };
    const float width_m = district_ == District::highway ? random_.between(8, 15) : random_.log_between(4.5F, 11);
    const StreetLine first{{0, 0}, 0, bend(), -95, 95, wishes_.crossing ? 8 : width_m};
    scene_.streets.push_back(first);
    if (wishes_.crossing) {
      scene_.streets.push_back({{0, 0}, pi / 2, 0, -95, 95, 8});
    } else if (district_ != District::highway) {
      for (float along_m = random_.between(-80, 10); along_m < 70; along_m += random_.between(45, 110)) {
        const float heading = first.heading_at(along_m) + (random_.chance(0.5F) ? pi : -pi) / 2 + random_.noise(0.2F);
        scene_.streets.push_back(
            {first.at(along_m), heading, bend(), random_.chance(0.5F) ? -90.F : 0, 90, random_.between(4.5F, 9)});
      }
    }
    for (const StreetLine& line : scene_.streets) {
      for (const float side : {-1.F, 1.F}) {
        const float parking_m = line.width_m / 2 + (!is_rural() && random_.chance(0.35F) ? 2.2F : 0);
        const float verge_m = parking_m + (random_.chance(0.3F) ? random_.between(1, 3.5F) : 0);
        const bool is_paved = random_.chance(is_rural() ? 0.15F : 0.92F);
        const bool is_square = district_ != District::suburb && !is_rural() && random_.chance(0.15F);
        const float paved_m = random_.between(1.3F, is_square ? 16 : district_ == District::town ? 5 : 2.8F);
        sides_.push_back({line, side, parking_m, verge_m, verge_m + (is_paved ? paved_m : 0)});
      }
    }
    // The other carriageway lies beyond a central reserve.
    if (district_ == District::highway && random_.chance(0.6F)) far_carriageway_m_ = random_.between(2, 6);
  }

  static std::vector<cv::Point> strip(const Roadside& side, const cv::Vec2f& along_m, const cv::Vec2f& out_m,
                                      float cell_m) {
    const int steps = 1 + static_cast<int>((along_m[1] - along_m[0]) / 3);
    std::vector<cv::Point> corners(2 * steps + 2);
    for (int step = 0; step <= steps; ++step) {
      const float at_m = along_m[0] + (along_m[1] - along_m[0]) * step / steps;
      const cv::Point2f shift(StreetGround::half_side_m, StreetGround::half_side_m);
      corners[step] = (side.at(at_m, out_m[0]) + shift) / cell_m;
      corners[2 * steps + 1 - step] = (side.at(at_m, out_m[1]) + shift) / cell_m;
    }
    return corners;
  }

  void paint(const Roadside& side, const cv::Vec2f& along_m, const cv::Vec2f& out_m, StreetZone zone) {
    if (out_m[1] <= out_m[0]) return;
    cv::fillPoly(scene_.ground.zones, strip(side, along_m, out_m, StreetGround::zone_cell_m), static_cast<int>(zone));
  }

  void add_car_park(const Roadside& side) {
    const float from_m = random_.between(-50, 30);
    const float to_m = from_m + random_.between(12, 45);
    const float near_m = side.pavement_m + random_.between(0, 2);
    const int rows = 1 + random_.below(3);
    paint(side, {from_m, to_m}, {near_m, near_m + 8.5F * rows}, StreetZone::parking);
    const float fullness = random_.between(0.3F, 0.95F);
    for (int row = 0; row < rows; ++row) {
      for (float along_m = from_m + 1.5F; along_m < to_m - 1; along_m += random_.between(2.4F, 2.9F)) {
        if (!random_.chance(fullness)) continue;
        parked_.push_back({StreetClass::car, side.at(along_m, near_m + 2.8F + 8.5F * row + random_.noise(0.2F)),
                           side.line.heading_at(along_m) + (random_.chance(0.5F) ? pi : -pi) / 2});
      }
    }
  }

  void paint_zones() {
    const int cells = static_cast<int>(2 * StreetGround::half_side_m / StreetGround::zone_cell_m);
    scene_.ground.zones = cv::Mat1b::zeros(cells, cells);
    taken_ = cv::Mat1b::zeros(cells / 4, cells / 4);
    const auto whole = [](const Roadside& side) { return cv::Vec2f(side.line.from_m, side.line.to_m); };
    for (const Roadside& side : sides_) {
      if (!is_rural() && random_.chance(district_ == District::campus ? 0.6F : 0.15F)) add_car_park(side);
    }
    for (const Roadside& side : sides_) paint(side, whole(side), {side.verge_m, side.pavement_m}, StreetZone::pavement);
    for (const Roadside& side : sides_) paint(side, whole(side), {side.kerb_m(), side.parking_m}, StreetZone::parking);
    for (const Roadside& side : sides_) paint(side, whole(side), {0, side.kerb_m()}, StreetZone::street);
    if (far_carriageway_m_ == 0) return;
    const float near_m = sides_[1].kerb_m() + far_carriageway_m_;
    paint(sides_[1], whole(sides_[1]), {near_m, near_m + sides_[1].line.width_m}, StreetZone::street);
  }

  /// Smooth noise of about unit size, with a value for each height.
  cv::Mat1f swell(int waves_across) {
    cv::Mat1f coarse(waves_across, waves_across);
    for (float& value : coarse) value = random_.noise(1);
    cv::Mat1f fine;
    cv::resize(coarse, fine, scene_.ground.heights.size(), 0, 0, cv::INTER_CUBIC);
    return fine;
  }

  void shape_ground() {
    StreetGround& ground = scene_.ground;
    const int corners = static_cast<int>(2 * StreetGround::half_side_m / StreetGround::height_cell_m) + 1;
    ground.heights = cv::Mat1f::zeros(corners, corners);
    ground.kerb_m = is_rural() ? random_.between(0, 0.05F) : random_.between(0.04F, 0.17F);
    ground.grass_m = random_.log_between(0.03F, is_rural() ? 0.3F : 0.15F);
    if (wishes_.crossing) return;

    cv::Mat1b zones;
    cv::resize(ground.zones, zones, ground.heights.size(), 0, 0, cv::INTER_NEAREST);
    cv::Mat1f into_green;
    cv::Mat1f into_street;
    cv::distanceTransform(zones == static_cast<int>(StreetZone::green), into_green, cv::DIST_L2, 3);
    cv::distanceTransform(zones >= static_cast<int>(StreetZone::parking), into_street, cv::DIST_L2, 3);
    const cv::Mat1f hills = swell(4) * random_.log_between(0.05F, 0.9F);
    const cv::Mat1f banks = swell(5) * random_.log_between(0.1F, is_rural() ? 4 : 1);
    const cv::Mat1f bumps = swell(70) * random_.between(0.02F, 0.1F);
    const cv::Point2f slope(random_.noise(0.02F), random_.noise(0.012F));
    const float camber = random_.between(0, 0.03F);
    for (int row = 0; row < corners; ++row) {
      for (int column = 0; column < corners; ++column) {
        const float green_m = into_green(row, column) * StreetGround::height_cell_m;
        const float most_m = 0.4F * std::max(green_m - 1, 0.F);
        ground.heights(row, column) = slope.dot(cv::Point2f(column, row)) * StreetGround::height_cell_m +
                                      hills(row, column) + std::clamp(banks(row, column), -most_m, most_m) +
                                      bumps(row, column) * std::min(green_m, 1.F) +
                                      camber * std::min(into_street(row, column) * StreetGround::height_cell_m, 4.F);
      }
    }
    ground.heights -= ground.heights(corners / 2, corners / 2);
  }

  /// Takes a rectangle for a thing, if it is free and its zone is at most `most_paved`.
  bool claim(cv::Point2f at, float yaw, cv::Size2f size_m, StreetZone most_paved) {
    constexpr float cell_m = 4 * StreetGround::zone_cell_m;
    const cv::Point2f forward(std::cos(yaw), std::sin(yaw));
    const cv::Size steps(cvCeil(size_m.width / 0.35F), cvCeil(size_m.height / 0.35F));
    std::vector<cv::Point> cells;
    for (int i = 0; i <= steps.width; ++i) {
      for (int j = 0; j <= steps.height; ++j) {
        const cv::Point2f spot = at + forward * size_m.width * (1.F * i / steps.width - 0.5F) +
                                 cv::Point2f(-forward.y, forward.x) * size_m.height * (1.F * j / steps.height - 0.5F);
        if (!StreetGround::covers(spot * 1.001F) || scene_.ground.zone_at(spot) > most_paved) return false;
        cells.emplace_back((spot.x + StreetGround::half_side_m) / cell_m,
                           (spot.y + StreetGround::half_side_m) / cell_m);
        if (taken_(cells.back())) return false;
      }
    }
    for (const cv::Point& cell : cells) taken_(cell) = 1;
    return true;
  }

  bool claim_spot(cv::Point2f at, StreetZone most_paved) { return claim(at, 0, {0.3F, 0.3F}, most_paved); }

  void park(cv::Point2f at, float yaw) {
    const StreetLine& first = scene_.streets[0];
    const bool is_in_the_way = cv::norm(at - first.at(0, -first.width_m / 4)) < 4;
    if (is_in_the_way || !claim(at, yaw, {4.6F, 1.4F}, StreetZone::street)) return;
    add_car(scene_, random_, at, yaw + random_.noise(0.03F));
  }

  /// Leaves out the stretches that would cross a pavement or a street.
  void run_boundary(Boundary kind, const Roadside& side, const cv::Vec2f& along_m, const cv::Vec2f& out_m) {
    const int steps = cvCeil(std::hypot(along_m[1] - along_m[0], out_m[1] - out_m[0]) / 2);
    std::vector<cv::Point2f> line;
    for (int step = 0; step <= steps; ++step) {
      const float share = 1.F * step / steps;
      const cv::Point2f at = side.at(std::lerp(along_m[0], along_m[1], share), std::lerp(out_m[0], out_m[1], share));
      const bool fits = StreetGround::covers(at) && scene_.ground.zone_at(at) == StreetZone::green;
      if (fits) line.push_back(at);
      if (fits && step < steps) continue;
      add_boundary(scene_, random_, kind, line);
      line.clear();
    }
  }

  Boundary garden_boundary() {
    return random_.chance(0.45F) ? Boundary::hedge : random_.chance(0.5F) ? Boundary::wall : Boundary::railings;
  }

  void add_plots(const Roadside& side) {
    const bool is_town = district_ == District::town;
    const float usual_garden_m = is_town ? random_.log_between(0.3F, 3) : random_.log_between(2, 12);
    for (float from_m = side.line.from_m; from_m < side.line.to_m;) {
      const float frontage_m = random_.between(9, district_ == District::campus ? 50 : 22);
      const float gap_m = is_town && random_.chance(0.7F) ? 0.6F : random_.between(3, 8);
      const float middle_m = from_m + frontage_m / 2;
      const float yaw = side.line.heading_at(middle_m);
      const float garden_m = usual_garden_m * random_.between(0.8F, 1.5F);
      const cv::Vec3f size{frontage_m, random_.between(7, 14), random_.log_between(3, is_town ? 20 : 10)};
      const cv::Point2f at = side.at(middle_m, side.pavement_m + garden_m + size[1] / 2);
      if (random_.chance(0.88F) && claim(at, yaw, {size[0], size[1]}, StreetZone::green)) {
        add_building(scene_, random_, at, yaw, size);
      }
      const float to_m = from_m + frontage_m;
      const float edge_m = side.pavement_m + 0.5F;
      if (garden_m > 1.5F && random_.chance(district_ == District::campus ? 0.25F : 0.75F)) {
        run_boundary(garden_boundary(), side, {from_m, to_m}, {edge_m, edge_m});
        if (random_.chance(0.5F)) run_boundary(garden_boundary(), side, {to_m, to_m}, {edge_m, edge_m + garden_m});
      }
      if (gap_m > 3 && random_.chance(0.6F)) add_drive(side, to_m + gap_m / 2, garden_m + 3);
      from_m = to_m + gap_m;
    }
  }

  void add_drive(const Roadside& side, float along_m, float length_m) {
    const float yaw = side.line.heading_at(along_m) + pi / 2;
    const cv::Point2f garage = side.at(along_m, side.pavement_m + length_m + 3.2F);
    if (!claim(garage, yaw, {6, 2.6F}, StreetZone::green)) return;
    if (random_.chance(0.6F)) add_building(scene_, random_, garage, yaw, {6, 3, random_.between(2.2F, 2.9F)});
    if (random_.chance(0.5F)) parked_.push_back({StreetClass::car, side.at(along_m, side.pavement_m + 2.8F), yaw});
  }

  void add_roadside_barriers(const Roadside& side) {
    for (float from_m = side.line.from_m; from_m < side.line.to_m; from_m += 48) {
      if (!random_.chance(district_ == District::highway ? 0.75F : 0.35F)) continue;
      const Boundary kind = district_ == District::highway ? Boundary::guard_rail : garden_boundary();
      run_boundary(kind, side, {from_m, from_m + 48}, cv::Vec2f::all(side.pavement_m + random_.between(0.4F, 1.2F)));
    }
  }

  [[nodiscard]] bool is_at_junction(cv::Point2f at) const {
    return std::any_of(scene_.streets.begin() + 1, scene_.streets.end(),
                       [&](const StreetLine& line) { return cv::norm(at - line.origin) < 12; });
  }

  void park_cars(const Roadside& side) {
    const bool has_bays = side.parking_m > side.kerb_m();
    if (is_rural() || (!has_bays && (wishes_.crossing || random_.chance(0.5F)))) return;
    const float fullness = random_.between(0.15F, has_bays ? 0.95F : 0.6F);
    const float out_m = side.parking_m - (has_bays ? 1.1F : random_.between(0, 1));
    for (float along_m = side.line.from_m; along_m < side.line.to_m; along_m += random_.between(5.3F, 7)) {
      const cv::Point2f at = side.at(along_m, out_m + random_.noise(0.1F));
      if (!random_.chance(fullness) || is_at_junction(at)) continue;
      park(at, side.line.heading_at(along_m) + (side.side > 0 ? pi : 0));
    }
  }

  /// Calls `add(position, yaw)` at random free spots of a strip, about `spacing_m` apart.
  template <class Add>
  void scatter(const Roadside& side, float spacing_m, const cv::Vec2f& out_m, StreetZone most_paved, const Add& add) {
    for (float along_m = side.line.from_m; along_m < side.line.to_m;
         along_m += spacing_m * random_.between(0.3F, 1.7F)) {
      const cv::Point2f at = side.at(along_m, random_.between(out_m[0], out_m[1]));
      if (claim_spot(at, most_paved)) add(at, side.line.heading_at(along_m));
    }
  }

  template <class Add>
  void add_row(const Roadside& side, float out_m, float spacing_m, const Add& add) {
    const float from_m = random_.between(-35, 15);
    for (int left = 3 + random_.below(10); left > 0; --left) {
      const float along_m = from_m + left * spacing_m;
      const cv::Point2f at = side.at(along_m, out_m);
      if (claim_spot(at, StreetZone::pavement)) add(at, side.line.heading_at(along_m));
    }
  }

  void furnish(const Roadside& side) {
    const cv::Vec2f footway(side.parking_m + 0.3F, side.pavement_m + 1);
    scatter(side, random_.between(8, is_rural() ? 35 : 22), footway, StreetZone::pavement,
            [&](cv::Point2f at, float yaw) { add_pole(scene_, random_, at, yaw - side.side * pi / 2); });
    scatter(side, is_rural() ? 45 : 150, {side.pavement_m + 1.5F, side.pavement_m + 4}, StreetZone::green,
            [&](cv::Point2f at, float yaw) { add_signboard(scene_, random_, at, yaw + pi / 2); });
    if (is_rural()) return;
    scatter(side, 35, footway, StreetZone::pavement,
            [&](cv::Point2f at, float yaw) { add_clutter(scene_, random_, at, yaw); });
    if (random_.chance(0.35F)) {
      const cv::Vec2f size_m(random_.log_between(0.08F, 0.3F), random_.between(0.6F, 1.2F));
      add_row(side, side.parking_m + 0.4F, random_.between(1.5F, 3.5F),
              [&](cv::Point2f at, float) { add_bollard(scene_, at, size_m[0], size_m[1]); });
    }
    if (random_.chance(0.25F)) {
      add_row(side, side.pavement_m - 0.5F, random_.between(0.6F, 1.5F),
              [&](cv::Point2f at, float yaw) { add_bicycle(scene_, random_, at, yaw + pi / 2 + random_.noise(0.2F)); });
    }
    if (!wishes_.traffic) return;
    scatter(side, random_.log_between(6, 80), footway, StreetZone::pavement, [&](cv::Point2f at, float yaw) {
      const float speed_m_s = random_.chance(0.25F) ? 0 : random_.between(0.8F, 1.8F);
      add_person(scene_, random_, at, yaw + (random_.chance(0.5F) ? pi : 0), speed_m_s);
    });
  }

  void add_traffic(const Roadside& side) {
    const float speed_m_s = random_.between(4, is_rural() ? 25 : 12);
    const float spacing_m = random_.log_between(20, 120);
    for (float along_m = side.line.from_m + 10; along_m < side.line.to_m;
         along_m += spacing_m * random_.between(0.4F, 1.6F)) {
      const cv::Point2f at = side.at(along_m, side.line.width_m / 4);
      const float yaw = side.line.heading_at(along_m) + (side.side > 0 ? pi : 0);
      if (cv::norm(at) < 7 || !claim(at, yaw, {4.6F, 1.4F}, StreetZone::street)) continue;
      add_car(scene_, random_, at, yaw, speed_m_s);
    }
    if (is_rural()) return;
    const float along_m = random_.between(8, 40);
    const cv::Point2f at = side.at(along_m, random_.between(0, side.kerb_m()));
    if (!random_.chance(0.3F) || !claim_spot(at, StreetZone::street)) return;
    add_person(scene_, random_, at, side.line.heading_at(along_m) - side.side * pi / 2, random_.between(1, 1.8F));
  }

  void plant(const Roadside& side) {
    const auto tree = [&](cv::Point2f at, float) { add_tree(scene_, random_, at, random_.log_between(3.5F, 16)); };
    const auto bush = [&](cv::Point2f at, float) {
      add_bush(scene_, random_, at, random_.log_between(0.5F, is_rural() ? 4 : 2.8F));
    };
    const float edge_m = side.pavement_m;
    if (!is_rural() && random_.chance(side.verge_m > side.parking_m ? 0.8F : 0.2F)) {
      scatter(side, random_.between(8, 18), cv::Vec2f::all(side.parking_m + 0.7F), StreetZone::pavement, tree);
    }
    scatter(side, 12 / leafiness_, {edge_m + 1, edge_m + 10}, StreetZone::green, tree);
    scatter(side, 6 / leafiness_, {edge_m + 10, edge_m + 45}, StreetZone::green, tree);
    scatter(side, 4 / leafiness_, {edge_m + (is_rural() ? 2.5F : 1), edge_m + 9}, StreetZone::green, bush);
    scatter(side, 6 / leafiness_, {edge_m + 9, edge_m + 35}, StreetZone::green, bush);
    if (!is_rural() || random_.chance(0.4F)) return;
    // The edge of a wood.
    const float wood_m = edge_m + random_.between(3, 14);
    scatter(side, 1.2F, {wood_m, wood_m + 4}, StreetZone::green, bush);
    scatter(side, 2.5F, {wood_m + 2, wood_m + 10}, StreetZone::green, tree);
  }

  Random random_;
  StreetWishes wishes_;
  District district_;
  float leafiness_;
  float far_carriageway_m_ = 0;
  StreetScene scene_;
  std::vector<Roadside> sides_;
  /// Cars that are parked once the ground has its shape.
  std::vector<StreetThing> parked_;
  cv::Mat1b taken_;
};

}  // namespace

StreetScene make_street_scene(std::uint64_t seed, StreetWishes wishes) { return StreetPlanner(seed, wishes).plan(); }

}  // namespace rsmap::simulator
