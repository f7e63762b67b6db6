#pragma once

#include <span>
#include <vector>

#include "scans/witnesses.hpp"

namespace rsmap::sensors {

/// What all scans found on a few centimetres of a surface.
struct ProfileBin {
  int echoes = 0;
  /// Sums over the echoes of their distance in front of the surface, and of its square.
  double offset_m = 0;
  double offset_m2 = 0;
  Looks looks;
};

/// Divides the bins into pieces that are each straight and evenly seen through. Returns where each piece ends.
/// Averaging first lets it find steps that are no higher than one scan's noise.
std::vector<size_t> divide_profile(std::span<const ProfileBin> bins);

}  // namespace rsmap::sensors
