#include "models/kernel_basis.h"

#include <cmath>

#include "data/rows.h"
#include "linalg/panel_product.h"

namespace briskpca {
namespace {

// 2 x'y - |x|^2 - |y|^2 is off by eps |y|^2. Beyond this squared length that would pass 1e-11, and
// the differences are formed one by one.
constexpr double kLongestExpanded = 3e4;

// A tile of kernel values that stays in the cache.
constexpr Index kTileRows = 96;
constexpr Index kTileMembers = 256;

double integer_power(double base, int degree) {
  double result = 1;
  for (; degree > 0; degree /= 2, base *= base) {
    if (degree % 2 == 1) result *= base;
  }
  return result;
}

}  // namespace

void KernelFunction::apply(double* arguments, Index n) const {
  if (kind == Kind::kRbf) {
    simd().exp_nonpositive(arguments, n);
  } else if (kind == Kind::kSigmoid) {
    simd().tanh(arguments, n);
  } else if (kind == Kind::kPolynomial) {
    std::transform(arguments, arguments + n, arguments,
                   [&](double x) { return integer_power(x, degree); });
  }
}

KernelBasis::KernelBasis(KernelFunction function, Operand rows)
    : function_(function), right_(rows.cols + 2, rows.rows) {
  const Index p = rows.cols;
  copy(rows.transposed(), right_.topRows(p));
  if (function.kind != KernelFunction::Kind::kRbf) {
    right_.row(p).setConstant(function.offset);
    right_.row(p + 1).setZero();
    return;
  }
  right_.row(p) = -right_.topRows(p).colwise().squaredNorm();
  right_.row(p + 1).setConstant(-1);
  right_.topRows(p) *= 2;
  by_differences_ = -right_.row(p).minCoeff() > kLongestExpanded;
}

Map KernelBasis::extend(const Operator& a, Range rows, Buffer& buffer) const {
  const Index p = right_.rows() - 2;
  Map extended = scratch_matrix(buffer, rows.size, p + 2);
  copy_rows(a, rows, extended.leftCols(p));
  extended.col(p).setOnes();
  extended.col(p + 1).setZero();
  for (Index j = 0; j < p; ++j) {
    simd().add_squares(extended.col(j).data(), rows.size, extended.col(p + 1).data());
  }
  return extended;
}

void KernelBasis::evaluate(Operand extended, Range members, View out) const {
  if (by_differences_) {
    out.setZero();
    for (Index m = 0; m < members.size; ++m) {
      for (Index j = 0; j < extended.cols - 2; ++j) {
        const Eigen::Map<const Eigen::ArrayXd> z(extended.data + j * extended.col_step, out.rows());
        out.col(m).array() -= (z - right_(j, members.begin + m) / 2).square();
      }
    }
  } else {
    multiply_panels(extended, operand(right_.middleCols(members.begin, members.size)), out);
  }
  for (Index m = 0; m < members.size; ++m) function_.apply(out.col(m).data(), out.rows());
}

double KernelBasis::trace(Runtime& runtime, const Operator& a) const {
  if (function_.kind == KernelFunction::Kind::kRbf) return static_cast<double>(a.rows());
  const Blocks blocks(a.rows(), kTileRows, 8);
  Vector sums(blocks.count());
  runtime.for_each(blocks.count(), volume(a.rows(), a.cols(), 8), [&](Index b) {
    Buffer buffer;
    Vector diagonal = extend(a, blocks[b], buffer).col(a.cols() + 1).array() + function_.offset;
    function_.apply(diagonal.data(), diagonal.size());
    sums(b) = diagonal.sum();
  });
  return sums.sum();
}

void KernelBasis::score(Runtime& runtime, const Operator& a, const Vector& means,
                        Operand coefficients, View out) const {
  runtime.begin_stage("Computing the scores", a.rows());
  const Blocks blocks(a.rows(), kTileRows, 24);
  runtime.for_each(blocks.count(), volume(a.rows(), size(), a.cols() + 32), [&](Index b) {
    const Range rows = blocks[b];
    Buffer row_buffer;
    Buffer tile_buffer;
    const Map extended = extend(a, rows, row_buffer);
    View scores = out.middleRows(rows.begin, rows.size);
    for (const Range members : Blocks(size(), kTileMembers, 8)) {
      Map tile = scratch_matrix(tile_buffer, rows.size, members.size);
      evaluate(operand(extended), members, tile);
      for (Index m = 0; m < members.size; ++m) {
        double* values = tile.col(m).data();
        simd().standardize(values, rows.size, means(members.begin + m), 1, nullptr, values);
      }
      multiply_panels(operand(tile), coefficients.block(members, {0, coefficients.cols}), scores,
                      members.begin == 0 ? Update::kAssign : Update::kAdd);
    }
    // exp() and tanh() would turn an infinite row into plausible numbers.
    for (Index i = 0; i < rows.size; ++i) {
      if (!std::isfinite(extended(i, a.cols() + 1))) scores.row(i).setConstant(kNaN);
    }
    runtime.advance(rows.size);
  });
}

}  // namespace briskpca
