// The vector type of one instruction set. Its source file defines BRISKPCA_TARGET, the attribute
// that lets a function use that set, and includes loops.h. Everything is a template over the
// set, so the linker cannot merge code from two of them.
#pragma once

#include <cstring>
#include <utility>

#include "simd/instruction_set.h"

#define BRISKPCA_INLINE BRISKPCA_TARGET __attribute__((always_inline)) inline
// At -O2 a tile stays in registers only if its loops are unrolled by request. GCC 12 may
// ignore the request if the loop also steps an index from outside.
#define BRISKPCA_UNROLL _Pragma("GCC unroll 8")

namespace briskpca::loops {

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

  // Keeps a value in a register. GCC would otherwise load it anew for each of its uses.
  BRISKPCA_INLINE static Type in_register(Type v) {
#if defined(__x86_64__) && !defined(__clang__)
    __asm__("" : "+v"(v));
#endif
    return v;
  }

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
  BRISKPCA_INLINE static double in_register(double v) { return v; }
  BRISKPCA_INLINE static double sum(double v) { return v; }
};

template <class V>
BRISKPCA_INLINE void write_result(double* to, typename V::Type value, Update update) {
  if (update == Update::kAssign) {
    V::store(to, value);
  } else {
    V::store(to, update == Update::kAdd ? V::load(to) + value : V::load(to) - value);
  }
}

// Every second lane of `a`, from lane First, and then of `b`.
template <int First, class Set, int Lanes, std::size_t... Lane>
BRISKPCA_INLINE auto alternate(typename Vector<Set, Lanes>::Type a,
                               typename Vector<Set, Lanes>::Type b, std::index_sequence<Lane...>) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, (2 * Lane + First)...);
#else
  return __builtin_shuffle(a, b, decltype(a < b){(2 * Lane + First)...});
#endif
}

// The sums of neighbouring lanes: those of `a`, then those of `b`.
template <class Set, int Lanes>
BRISKPCA_INLINE auto pair_sums(typename Vector<Set, Lanes>::Type a,
                               typename Vector<Set, Lanes>::Type b) {
  constexpr std::make_index_sequence<Lanes> kAll;
  return alternate<0, Set, Lanes>(a, b, kAll) + alternate<1, Set, Lanes>(a, b, kAll);
}

// Each of Count vectors folded to Lanes / Count lanes, side by side.
template <class Set, int Lanes, int Count>
BRISKPCA_INLINE auto fold(const typename Vector<Set, Lanes>::Type* v) {
  if constexpr (Count == 1) {
    return v[0];
  } else {
    return pair_sums<Set, Lanes>(fold<Set, Lanes, Count / 2>(v),
                                 fold<Set, Lanes, Count / 2>(v + Count / 2));
  }
}

// Writes the sum of each of Count vectors to successive places.
template <class Set, int Lanes, int Count>
BRISKPCA_INLINE void write_sums(const typename Vector<Set, Lanes>::Type* v, double* out,
                                Update update) {
  if constexpr (Count == Lanes) {
    write_result<Vector<Set, Lanes>>(out, fold<Set, Lanes, Count>(v), update);
  } else if constexpr (2 * Count == Lanes) {
    const auto halves = fold<Set, Lanes, Count>(v);
    const auto twice = pair_sums<Set, Lanes>(halves, halves);
    typename Vector<Set, Count>::Type sums;
    std::memcpy(&sums, &twice, sizeof sums);
    write_result<Vector<Set, Count>>(out, sums, update);
  } else {
    BRISKPCA_UNROLL
    for (Index i = 0; i < Count; ++i)
      write_result<Vector<Set, 1>>(out + i, Vector<Set, Lanes>::sum(v[i]), update);
  }
}

}  // namespace briskpca::loops
