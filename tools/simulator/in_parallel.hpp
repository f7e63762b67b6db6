#pragma once

#include <tbb/parallel_pipeline.h>

#include <cstdint>
#include <utility>

namespace rsmap::simulator {

/// Calls `make(seed)` on all threads, and `store(seed, made)` on one at a time, in the seeds' order.
template <class Make, class Store>
void make_in_parallel(std::uint64_t first_seed, int count, const Make& make, const Store& store) {
  using Made = std::pair<std::uint64_t, decltype(make(first_seed))>;
  std::uint64_t next = first_seed;
  const auto seeds = [&](tbb::flow_control& flow) {
    if (next == first_seed + count) flow.stop();
    return next++;
  };
  const auto making = [&](std::uint64_t seed) { return Made(seed, make(seed)); };
  const auto storing = [&](const Made& made) { store(made.first, made.second); };
  tbb::parallel_pipeline(8, tbb::make_filter<void, std::uint64_t>(tbb::filter_mode::serial_in_order, seeds) &
                                tbb::make_filter<std::uint64_t, Made>(tbb::filter_mode::parallel, making) &
                                tbb::make_filter<Made, void>(tbb::filter_mode::serial_in_order, storing));
}

}  // namespace rsmap::simulator
