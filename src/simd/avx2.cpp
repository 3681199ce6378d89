#include "simd/kernels.h"

#ifdef BRISKPCA_WIDE_KERNELS
#define BRISKPCA_TARGET __attribute__((target("avx2,fma")))
#include "simd/kernel_set.h"

namespace briskpca {

// Tiles of 12 sums, out of 16 registers.
struct Avx2 {
  static constexpr const char* kName = "avx2";
  static constexpr int kLanes = 4;
  static constexpr int kColumnTileHeight = 3;
  static constexpr int kColumnTileWidth = 4;
  static constexpr int kDotTileHeight = 4;
  static constexpr int kDotTileWidth = 3;
};

const Kernels& avx2_kernels() { return simd::kKernelSet<Avx2>; }

}  // namespace briskpca
#endif
