#include "simd/kernels.h"

#ifdef BRISKPCA_WIDE_KERNELS
#define BRISKPCA_TARGET __attribute__((target("avx512f,avx2,fma")))
#include "simd/kernel_set.h"

namespace briskpca {

// Tiles of 24 sums, out of 32 registers.
struct Avx512 {
  static constexpr const char* kName = "avx512";
  static constexpr int kLanes = 8;
  static constexpr int kColumnTileHeight = 3;
  static constexpr int kColumnTileWidth = 8;
  static constexpr int kDotTileHeight = 4;
  static constexpr int kDotTileWidth = 6;
};

const Kernels& avx512_kernels() { return simd::kKernelSet<Avx512>; }

}  // namespace briskpca
#endif
