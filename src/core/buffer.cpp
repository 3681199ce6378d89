#include "core/buffer.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace briskpca {

void prefer_huge_pages([[maybe_unused]] double* data, [[maybe_unused]] Index size) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21U;
  void* start = data;
  std::size_t bytes = static_cast<std::size_t>(size) * sizeof(double);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  }
#endif
}

double* Buffer::reserve(Index size) {
  if (size > capacity_) {
    constexpr std::size_t kCacheLine = 64;
    const std::size_t needed = static_cast<std::size_t>(size) * sizeof(double);
    std::size_t bytes = needed + kCacheLine;
    memory_.reset(static_cast<double*>(::operator new(bytes)));
    void* start = memory_.get();
    aligned_ = static_cast<double*>(std::align(kCacheLine, needed, start, bytes));
    capacity_ = size;
    prefer_huge_pages(aligned_, size);
  }
  return aligned_;
}

}  // namespace briskpca
