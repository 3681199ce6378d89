#include "simd/instruction_set.h"

#define BRISKPCA_TARGET
#include "simd/loops.h"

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

const InstructionSet& baseline_set() { return loops::kInstructionSet<Baseline>; }

}  // namespace briskpca
