#include "backends/registry.hpp"

#include "backends/continuous/real_region.hpp"
#include "backends/custom_region.hpp"
#include "backends/fft/fft_region.hpp"
#include "backends/sampling/sampling_backends.hpp"
#include "spn/mixture_region.hpp"

namespace rsmap {
namespace {

const std::vector<Backend>& backends() {
  static const std::vector<Backend> all{
      {.name = "exact", .exact = true},
      gaussian_backend(),
      particles_backend(),
      fft_backend(),
      {.name = "junction_tree", .exact = true, .eliminates = true},
      gibbs_backend(),
      mcsat_backend(),
      spn::backend(),
  };
  return all;
}

}  // namespace

const Backend* find_backend(std::string_view name) {
  for (const Backend& backend : backends()) {
    if (same_name(backend.name, name)) return &backend;
  }
  static const Backend custom{.name = "custom", .make_region = make_custom_region};
  return &custom;
}

Names backend_names() {
  Names names;
  for (const Backend& backend : backends()) names.push_back(backend.name);
  return names;
}

}  // namespace rsmap
