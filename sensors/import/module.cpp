#include "import/module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <mutex>
#include <rsmap/error.hpp>

namespace rsmap::sensors {

void with_module(std::string_view name, const std::function<void()>& look_up) {
  static std::mutex loading;
  const std::scoped_lock lock(loading);
  if (!name.empty() && !dlopen(fmt::format("rsmap_{}.so", name).c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    throw Error(fmt::format("cannot load the {} module: {}", name, dlerror()));
  }
  look_up();
}

}  // namespace rsmap::sensors
