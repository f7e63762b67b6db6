#pragma once

#include <filesystem>

#include "world.hpp"

namespace rsmap::simulator {

/// Writes the map as building.yaml and building.pgm, and each of its pixels' true place as true_places.png.
void write_building(const std::filesystem::path& folder, const Simulation& simulation);

}  // namespace rsmap::simulator
