#include "simd/instruction_set.h"

#if defined(__aarch64__) && !defined(__clang__)
// GCC's first scheduler moves all the loads of a tile to its top, and then runs out of registers.
#define BRISKPCA_TARGET __attribute__((optimize("no-schedule-insns")))
#else
#define BRISKPCA_TARGET
#endif
#include "simd/loops.h"

namespace briskpca {

// What every processor of its architecture has: NEON on Arm, and SSE2 on x86.
struct Baseline {
  static constexpr const char* kName = "baseline";
  static constexpr int kLanes = 2;
#ifdef __aarch64__
  // Tiles of 24 sums, out of 32 registers.
  static constexpr int kColumnTileHeight = 3;
  static constexpr int kColumnTileWidth = 8;
  static constexpr int kDotTileHeight = 4;
  static constexpr int kDotTileWidth = 6;
#else
  // Without fused multiply-add, the products need registers of their own.
  static constexpr int kColumnTileHeight = 2;
  static constexpr int kColumnTileWidth = 4;
  static constexpr int kDotTileHeight = 2;
  static constexpr int kDotTileWidth = 4;
#endif
};

const InstructionSet& baseline_set() { return loops::kInstructionSet<Baseline>; }

}  // namespace briskpca
