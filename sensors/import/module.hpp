#pragma once

#include <functional>
#include <string_view>

// PCL and most of OpenCV take longer to load than a small map takes to make, so what needs them is in modules.
namespace rsmap::sensors {

/// Loads rsmap_NAME.so for good, unless `name` is empty, and calls `look_up` while no other thread is loading one.
/// A module's constants register its functions as it loads.
void with_module(std::string_view name, const std::function<void()>& look_up);

}  // namespace rsmap::sensors
