#pragma once

#include <memory>

#include "core/index.h"

namespace briskpca {

// Page faults dominate the first use of a large array; huge pages cut their number 512-fold.
void prefer_huge_pages(double* data, Index size);

// Uninitialised working memory that starts on a cache line.
class Buffer {
 public:
  // Earlier contents are lost if the buffer has to grow.
  double* reserve(Index size);

 private:
  struct Release {
    void operator()(double* memory) const { ::operator delete(memory); }
  };

  std::unique_ptr<double, Release> memory_;
  double* aligned_ = nullptr;
  Index capacity_ = 0;
};

}  // namespace briskpca
