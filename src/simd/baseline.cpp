#include "simd/kernels.h"

#define BRISKPCA_TARGET
#include "simd/kernel_set.h"

namespace briskpca {

// SSE2 or NEON. Without fused multiply-add, the products need registers of their own.
struct Baseline {
  static constexpr const char* kName = "baseline";
  static constexpr int kLanes = 2;
  static constexpr int kColumnTileHeight = 2;
  static constexpr int kColumnTileWidth = 4;
  static constexpr int kDotTileHeight = 2;
  static constexpr int kDotTileWidth = 4;
};

const Kernels& baseline_kernels() { return simd::kKernelSet<Baseline>; }

}  // namespace briskpca
