#pragma once

#include <cstddef>
#include <functional>

// Threads, behind std::function so that oneTBB's headers are compiled once.
namespace rsmap {

/// Calls body(begin, end) on consecutive ranges of `grain` items that cover [0, count). The ranges do not depend on
/// the number of threads, so neither need results.
void parallel_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body);

/// The sum of body(begin, end) over those ranges, added up in order.
double parallel_sum(size_t count, size_t grain, const std::function<double(size_t, size_t)>& body);

/// Runs `work` with at most that many threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace rsmap
