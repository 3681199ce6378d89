#include "linalg/orthonormalize.h"

#include <cmath>

#include "core/failure.h"
#include "linalg/product.h"

namespace briskpca {
namespace {

// A projection that keeps this share of a vector's length leaves it orthogonal to a few ulps.
// Otherwise it is repeated (Parlett's "twice is enough").
constexpr double kSafeLength = 0.25;

// A column that still vanishes after this many rounds has rounding errors that fall inside the span
// every time, as with exactly symmetric data. It is replaced.
constexpr int kPatience = 4;
constexpr int kMostRounds = 16;

// Returns the length that the column had.
double normalize(Generator& generator, View column) {
  double* x = column.data();
  const Index n = column.rows();
  const double length = std::sqrt(simd().dot(x, x, n));
  if (length < 1e-140) {
    fill_random(generator, column);
    normalize(generator, column);
    return 0;
  }
  simd().standardize(x, n, 0, 1 / length, nullptr, x);
  return length;
}

// One round of block Gram-Schmidt. Returns the least share of its length that a column kept.
double orthonormalize_once(Runtime& runtime, Generator& generator, View q, Range block, int round) {
  project_out(runtime, operand(q.leftCols(block.begin)), q.middleCols(block.begin, block.size));
  double kept = 1;
  for (Index j = block.begin; j < block.end(); ++j) {
    project_out(runtime, operand(q.middleCols(block.begin, j - block.begin)), q.middleCols(j, 1));
    const double length = normalize(generator, q.middleCols(j, 1));
    if (length < kSafeLength && round % kPatience == 0) fill_random(generator, q.middleCols(j, 1));
    kept = std::min(kept, length);
  }
  return kept;
}

}  // namespace

void project_out(Runtime& runtime, Operand basis, View vectors) {
  if (basis.cols == 0) return;
  const Matrix overlap = product(runtime, basis.transposed(), vectors);
  multiply(runtime, basis, overlap, vectors, Update::kSubtract);
}

void orthonormalize(Runtime& runtime, Generator& generator, View q, Index first) {
  for (const Range block : Blocks(Range{first, q.cols() - first}, 24, 8)) {
    for (Index j = block.begin; j < block.end(); ++j) normalize(generator, q.middleCols(j, 1));
    for (int round = 1; orthonormalize_once(runtime, generator, q, block, round) < kSafeLength;
         ++round) {
      if (round == kMostRounds) throw Failure("no_convergence");
    }
  }
}

}  // namespace briskpca
