#include "simd/instruction_set.h"

#ifdef BRISKPCA_HAS_AVX
#define BRISKPCA_TARGET __attribute__((target("avx2,fma")))
#include "simd/loops.h"

namespace briskpca {

// Tiles of 12 sums. A tile also holds its height and one more, which makes all 16 registers.
struct Avx2 {
  static constexpr const char* kName = "avx2";
  static constexpr int kLanes = 4;
  static constexpr int kColumnTileHeight = 3;
  static constexpr int kColumnTileWidth = 4;
  static constexpr int kDotTileHeight = 3;
  static constexpr int kDotTileWidth = 4;
};

const InstructionSet& avx2_set() { return loops::kInstructionSet<Avx2>; }

}  // namespace briskpca
#endif
