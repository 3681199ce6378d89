#include "simd/kernels.h"

#ifdef BRISKPCA_WIDE_KERNELS
#define BRISKPCA_TARGET __attribute__((target("avx512f,avx2,fma")))
#include "simd/fused.h"
#include "simd/kernel_set.h"
#include "simd/paired.h"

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

const Kernels& avx512_kernels() {
  static const Kernels set = [] {
    Kernels with_fusion = simd::kKernelSet<Avx512>;
    with_fusion.fused_product = simd::fused_product<Avx512>;
    return with_fusion;
  }();
  return set;
}

// Zen 5 has full-width adders beside its multiply-add units, which a plain product leaves idle.
const Kernels& paired_kernels() {
  static const Kernels set = [] {
    Kernels with_pairs = avx512_kernels();
    with_pairs.name = "avx512-paired";
    with_pairs.balance = simd::balance<Avx512>;
    with_pairs.paired_tile = simd::paired_tile<Avx512>;
    return with_pairs;
  }();
  return set;
}

}  // namespace briskpca
#endif
