// The vector type of one instruction set. Its source file defines BRISKPCA_TARGET, the attribute
// that lets a function use that set, and includes kernel_set.h. Everything is a template over the
// set, so the linker cannot merge code from two of them.
#pragma once

#include <cstring>

#include "simd/kernels.h"

#define BRISKPCA_INLINE BRISKPCA_TARGET __attribute__((always_inline)) inline
// At -O2 a tile stays in registers only if its loops are unrolled by request.
#define BRISKPCA_UNROLL _Pragma("GCC unroll 8")

namespace briskpca::simd {

template <class Set, int Lanes = Set::kLanes>
struct Vector {
  // GCC ignores a dependent vector_size on an alias declaration.
  // NOLINTBEGIN(modernize-use-using)
  typedef double Type __attribute__((vector_size(Lanes * sizeof(double))));
  typedef int Integers __attribute__((vector_size(Lanes * sizeof(int))));
  // NOLINTEND(modernize-use-using)

  BRISKPCA_INLINE static Type load(const double* from) {
    Type v;
    std::memcpy(&v, from, sizeof v);
    return v;
  }

  BRISKPCA_INLINE static void store(double* to, Type v) { std::memcpy(to, &v, sizeof v); }

  BRISKPCA_INLINE static Type splat(double x) { return x - Type{}; }

  BRISKPCA_INLINE static double sum(Type v) {
    using Half = Vector<Set, Lanes / 2>;
    typename Half::Type halves[2];
    std::memcpy(halves, &v, sizeof v);
    return Half::sum(halves[0] + halves[1]);
  }
};

template <class Set>
struct Vector<Set, 1> {
  using Type = double;

  BRISKPCA_INLINE static double load(const double* from) { return *from; }
  BRISKPCA_INLINE static void store(double* to, double v) { *to = v; }
  BRISKPCA_INLINE static double sum(double v) { return v; }
};

}  // namespace briskpca::simd
