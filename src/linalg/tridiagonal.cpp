// Blocked Householder reduction; Dongarra, Hammarling and Sorensen (1989).
#include "linalg/tridiagonal.h"

#include <cmath>
#include <utility>

#include "linalg/householder.h"
#include "linalg/panel_product.h"
#include "linalg/product.h"
#include "linalg/slices.h"

namespace briskpca {
namespace {

constexpr Index kReductionBlock = 16;
constexpr Index kBackTransformBlock = 48;
constexpr Index kMostSlices = 8;

// What is left of a column is rounding error once it is this share of the column's first length.
constexpr double kSpentShare = 16 * kEpsilon;

Vector squared_column_lengths(const Matrix& lower) {
  const Index n = lower.rows();
  Vector squares = Vector::Zero(n);
  for (Index j = 0; j < n; ++j) {
    const double* column = lower.col(j).data() + j;
    squares(j) += simd().dot(column, column, n - j);
    simd().add_squares(column + 1, n - j - 1, squares.data() + j + 1);
  }
  return squares;
}

// Whether only rounding error is left from column `first` on, as happens soon after the rank of a
// singular matrix. Each column has its own scale, so that those in small units are not lost.
bool rest_is_negligible(const Matrix& lower, Index first, const Vector& first_squares) {
  const Index n = lower.rows();
  for (Index j = first; j < n; ++j) {
    const auto column = lower.col(j).tail(n - j);
    const double squares = simd().dot(column.data(), column.data(), n - j);
    // A column whose squares underflow is spent only if it is zero.
    if (!(squares < kSpentShare * kSpentShare * first_squares(j)) && !column.isZero(0))
      return false;
  }
  return true;
}

// y = S x, from the lower triangle, in slices of equal area.
void symmetric_times(Runtime& runtime, Operand lower, const double* x, double* y, View partial) {
  const Index n = lower.rows;
  const Index slices = n < 560 ? 1 : (n < 2048 ? 2 : kMostSlices);
  runtime.for_each(slices, 16 * volume(n, n), [&](Index s) {
    double* sum = s == 0 ? y : partial.col(s).data();
    std::fill_n(sum, n, 0.0);
    simd().symmetric_product(lower, triangle_slice(n, slices, s), x, sum);
  });
  for (Index s = 1; s < slices; ++s) Eigen::Map<Vector>(y, n) += partial.col(s).head(n);
}

// The lower triangle of S -= A B'.
void subtract_lower(Runtime& runtime, Operand a, Operand b, View s) {
  const Index n = a.rows;
  const Range depth{0, a.cols};
  const Blocks strips(n, 48, 8);
  runtime.for_each(strips.count(), volume(n, n, a.cols), [&](Index i) {
    const Range cols = strips[i];
    const Range rows{cols.begin, n - cols.begin};
    multiply_panels(a.block(rows, depth), b.block(cols, depth).transposed(),
                    s.block(rows.begin, cols.begin, rows.size, cols.size), Update::kSubtract);
  });
}

}  // namespace

Tridiagonal tridiagonalize(Runtime& runtime, Matrix s) {
  const Index n = s.rows();
  Tridiagonal form{Vector::Zero(n), Vector::Zero(n - 1), {}, Vector(n - 1)};
  const Vector first_squares = squared_column_lengths(s);
  Buffer buffers[3];
  // The updates that S is still owed are V W' + W V' = left right', with the columns interleaved:
  // left = (v_1, w_1, v_2, ...) and right = (w_1, v_1, w_2, ...).
  Map left = scratch_matrix(buffers[0], n, 2 * kReductionBlock);
  Map right = scratch_matrix(buffers[1], n, 2 * kReductionBlock);
  const Map partial = scratch_matrix(buffers[2], n, kMostSlices);
  Matrix overlap(2 * kReductionBlock, 1);

  for (const Range block : Blocks(n - 1, kReductionBlock)) {
    if (rest_is_negligible(s, block.begin, first_squares)) {
      form.taus.conservativeResize(block.begin);
      s(n - 1, n - 1) = 0;
      break;
    }
    for (Index j = block.begin; j < block.end(); ++j) {
      const Index owed = 2 * (j - block.begin);
      const Index m = n - j - 1;
      multiply_panels(operand(left.block(j, 0, m + 1, owed)),
                      operand(right.block(j, 0, 1, owed)).transposed(), s.block(j, j, m + 1, 1),
                      Update::kSubtract);
      form.diagonal(j) = s(j, j);
      auto v = s.col(j).tail(m);
      const double tau = make_reflection(v(0), v.data() + 1, m - 1);
      form.taus(j) = tau;
      form.subdiagonal(j) = std::exchange(v(0), 1.0);

      // w = tau S v - (tau^2 v' S v / 2) v
      auto w = left.col(owed + 1).tail(m);
      symmetric_times(runtime, operand(s.bottomRightCorner(m, m)), v.data(), w.data(), partial);
      multiply_panels(operand(right.block(j + 1, 0, m, owed)).transposed(), operand(v),
                      overlap.topRows(owed));
      multiply_panels(operand(left.block(j + 1, 0, m, owed)), operand(overlap.topRows(owed)),
                      left.block(j + 1, owed + 1, m, 1), Update::kSubtract);
      w = tau * w - (tau * tau * simd().dot(w.data(), v.data(), m) / 2) * v;
      left.col(owed).tail(m) = v;
      right.col(owed).tail(m) = w;
      right.col(owed + 1).tail(m) = v;
    }
    const Index rest = n - block.end();
    subtract_lower(runtime, operand(left.bottomLeftCorner(rest, 2 * block.size)),
                   operand(right.bottomLeftCorner(rest, 2 * block.size)),
                   s.bottomRightCorner(rest, rest));
  }
  form.diagonal(n - 1) = s(n - 1, n - 1);
  form.reflections = std::move(s);
  return form;
}

void back_transform(Runtime& runtime, const Tridiagonal& form, View z) {
  const Index n = z.rows();
  const Blocks blocks(form.taus.size(), kBackTransformBlock, 24);
  const Blocks groups(z.cols(), 48, 24);
  Buffer v_buffer;
  Buffer vt_buffer;
  Buffer transposed_buffer;
  for (Index b = blocks.count() - 1; b >= 0; --b) {
    const Range block = blocks[b];
    const Index m = n - block.begin - 1;
    Map v = scratch_matrix(v_buffer, m, block.size);
    v = form.reflections.block(block.begin + 1, block.begin, m, block.size);
    for (Index j = 1; j < block.size; ++j) v.col(j).head(j).setZero();
    const Map transposed = scratch_matrix(transposed_buffer, block.size, m);
    copy(operand(v).transposed(), transposed);
    const Map vt = scratch_matrix(vt_buffer, m, block.size);
    multiply(runtime, v,
             combine_reflections(product(runtime, transposed, v), &form.taus(block.begin)), vt);

    // Z -= (V T) (V' Z)
    runtime.for_each(groups.count(), 2 * volume(m, block.size, z.cols()), [&](Index g) {
      View part = z.block(block.begin + 1, groups[g].begin, m, groups[g].size);
      Buffer buffer;
      const Map overlap = scratch_matrix(buffer, block.size, part.cols());
      for (const Range depth : Blocks(m, 512, 8)) {
        multiply_panels(operand(transposed.middleCols(depth.begin, depth.size)),
                        operand(part.middleRows(depth.begin, depth.size)), overlap,
                        depth.begin == 0 ? Update::kAssign : Update::kAdd);
      }
      multiply_panels(operand(vt), operand(overlap), part, Update::kSubtract);
    });
  }
}

}  // namespace briskpca
