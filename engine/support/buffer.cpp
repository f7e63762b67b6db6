#include "support/buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace rsmap {

void* allocate_aligned(size_t bytes) {
  constexpr size_t cache_line = 64;
  constexpr size_t huge_page = size_t{2} << 20U;
  const size_t alignment = bytes >= huge_page / 2 ? huge_page : cache_line;
  const size_t rounded = (bytes / alignment + 1) * alignment;
  void* memory = std::aligned_alloc(alignment, rounded);
  if (!memory) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == huge_page) madvise(memory, rounded, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace rsmap
