#include "backends/fft/convolution_tree.hpp"

#include <algorithm>

#include "support/parallel.hpp"

namespace rsmap::fft {
namespace {

/// Calls body(pair) for each pair of nodes, on all threads if the level is worth it.
template <class Body>
void for_each_pair(const std::vector<Window>& level, const Control& control, const Body& body) {
  constexpr size_t entries_per_task = 2048;
  parallel_ranges(level.size() / 2, 1 + entries_per_task / (level[0].values.size() + 1), [&](size_t begin, size_t end) {
    control.proceed();
    for (size_t pair = begin; pair < end; ++pair) body(pair);
  });
}

void trim(Window& window, double negligible) {
  const auto matters = [&](double value) { return value > negligible; };
  std::vector<double>& values = window.values;
  values.erase(std::find_if(values.rbegin(), values.rend(), matters).base(), values.end());
  const auto first = std::find_if(values.begin(), values.end(), matters);
  window.first += static_cast<int>(first - values.begin());
  values.erase(values.begin(), first);
}

}  // namespace

ConvolutionTree::ConvolutionTree(std::vector<Window> leaves, Convolve convolve, double negligible,
                                 const Control& control)
    : convolve_(convolve), control_(control) {
  for (levels_.push_back(std::move(leaves)); levels_.back().size() > 1;) {
    const std::vector<Window>& below = levels_.back();
    std::vector<Window> above((below.size() + 1) / 2);
    if (below.size() % 2 == 1) above.back() = below.back();
    for_each_pair(below, control_, [&](size_t pair) {
      const Window& a = below[2 * pair];
      const Window& b = below[2 * pair + 1];
      above[pair] = convolve_(a, b, a.first + b.first, a.end() + b.end() - 1);
      trim(above[pair], negligible);
    });
    levels_.push_back(std::move(above));
  }
}

std::vector<Window> ConvolutionTree::distribute(Window function) const {
  std::vector<Window> above{std::move(function)};
  for (auto level = levels_.rbegin() + 1; level != levels_.rend(); ++level) {
    std::vector<Window> below(level->size());
    if (below.size() % 2 == 1) below.back() = above.back();
    for_each_pair(*level, control_, [&](size_t pair) {
      for (const size_t own : {2 * pair, 2 * pair + 1}) {
        below[own] = convolve_(above[pair], (*level)[own ^ 1U].mirrored(), (*level)[own].first, (*level)[own].end());
      }
    });
    above = std::move(below);
  }
  return above;
}

}  // namespace rsmap::fft
