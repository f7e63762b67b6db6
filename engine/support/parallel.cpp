#include "support/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace rsmap {

void parallel_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  const size_t ranges = (count + grain - 1) / grain;
  const auto run = [&](size_t range) { body(range * grain, std::min(count, (range + 1) * grain)); };
  if (ranges == 1) return run(0);
  // Isolated, so that a thread that waits here never picks up an outer task and tramples its own scratch space.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, ranges, run); });
}

double parallel_sum(size_t count, size_t grain, const std::function<double(size_t, size_t)>& body) {
  if (count <= grain) return body(0, count);
  std::vector<double> parts((count + grain - 1) / grain);
  parallel_ranges(count, grain, [&](size_t begin, size_t end) { parts[begin / grain] = body(begin, end); });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

void with_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  tbb::task_arena(std::min(threads, tbb::info::default_concurrency())).execute(work);
}

}  // namespace rsmap
