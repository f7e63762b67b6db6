#include "backends/registry.hpp"

#include "backends/continuous/real_region.hpp"
#include "backends/fft/fft_region.hpp"
#include "backends/junction_tree/junction_tree_region.hpp"

namespace rsmap {
namespace {

const std::vector<Backend>& backends() {
  static const std::vector<Backend> all{
      {.name = "exact", .exact = true},
      junction_tree_backend(),
      gaussian_backend(),
      particles_backend(),
      fft_backend(),
  };
  return all;
}

}  // namespace

const Backend* find_backend(std::string_view name) {
  const int position = find_name(backend_names(), name);
  return position < 0 ? nullptr : &backends()[position];
}

Names backend_names() {
  Names names;
  for (const Backend& backend : backends()) names.push_back(backend.name);
  return names;
}

}  // namespace rsmap
