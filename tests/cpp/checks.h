// What the tests of the core share.
#pragma once

#include <cstdio>

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca::test {

inline int checks = 0;
inline int failures = 0;

inline void check(bool holds, const char* what) {
  ++checks;
  if (holds) return;
  ++failures;
  std::printf("FAILED on %s: %s\n", simd().name, what);
}

inline bool close(const Matrix& a, const Matrix& b, double tolerance) {
  return (a - b).norm() <= tolerance * b.norm();
}

inline Matrix random_matrix(Index rows, Index cols) {
  Generator generator(rows * 1000 + cols);
  Matrix m(rows, cols);
  fill_random(generator, m);
  return m;
}

void test_models(Runtime& runtime);

}  // namespace briskpca::test
