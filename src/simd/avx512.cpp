#include "simd/instruction_set.h"

#ifdef BRISKPCA_HAS_AVX
#include <immintrin.h>

#define BRISKPCA_TARGET __attribute__((target("avx512f,avx2,fma")))
#include "simd/fused.h"
#include "simd/loops.h"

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

// Eight rows that lie within sixteen are picked by one shuffle.
BRISKPCA_TARGET static void pick_by_shuffles(const double* x, const int* rows, Index n,
                                             double* out) {
  using V = loops::Vector<Avx512>;
  Index i = 0;
  for (; i + 8 <= n; i += 8) {
    const int last = rows[i + 7] - rows[i];
    if (last > 15) {
      loops::pick<Avx512>(x, rows + i, 8, out + i);
      continue;
    }
    V::Integers places;
    std::memcpy(&places, rows + i, sizeof places);
    const double* first = x + rows[i];
    const __m512d rest = _mm512_maskz_loadu_pd(0xFFU >> (15 - last), first + 8);
    V::store(out + i,
             _mm512_permutex2var_pd(V::load(first),
                                    __builtin_convertvector(places - rows[i], __m512i), rest));
  }
  loops::pick<Avx512>(x, rows + i, n - i, out + i);
}

const InstructionSet& avx512_set() {
  static const InstructionSet set = [] {
    InstructionSet extended = loops::kInstructionSet<Avx512>;
    extended.pick = pick_by_shuffles;
    extended.fused_product = loops::fused_product<Avx512>;
    return extended;
  }();
  return set;
}

}  // namespace briskpca
#endif
