// Tall-skinny QR; Demmel, Grigori, Hoemmen and Langou (2012).
#include "linalg/qr.h"

#include <vector>

#include "linalg/householder.h"
#include "linalg/panel_product.h"
#include "linalg/product.h"
#include "linalg/slices.h"

namespace briskpca {
namespace {

constexpr Index kPanelRows = 480;

// Zeroes the given columns of the panel against R, leaving the tails of the reflections in them.
// A reflection touches one row of R and the whole panel, so the heads never overlap.
void reflect_columns(Runtime& runtime, View r, View panel, Range cols, double* taus) {
  if (cols.size == 1) {
    taus[cols.begin] =
        make_reflection(r(cols.begin, cols.begin), panel.col(cols.begin).data(), panel.rows());
    return;
  }
  const Index width = cols.size > 128 ? 32 : (cols.size > 8 ? 8 : 1);
  for (const Range block : Blocks(cols, width, width)) {
    reflect_columns(runtime, r, panel, block, taus);
    const Index rest = cols.end() - block.end();
    if (rest == 0) return;
    const auto v = panel.middleCols(block.begin, block.size);
    auto r_rest = r.block(block.begin, block.end(), block.size, rest);
    auto panel_rest = panel.middleCols(block.end(), rest);

    const Matrix overlaps =
        product(runtime, v.transpose(), panel.middleCols(block.begin, block.size + rest));
    const Matrix t = combine_reflections(overlaps.leftCols(block.size), taus + block.begin);
    const Matrix w = product(runtime, t.transpose(), Matrix(r_rest + overlaps.rightCols(rest)));
    r_rest -= w;
    multiply(runtime, v, w, panel_rest, Update::kSubtract);
  }
}

// R becomes the factor of R stacked on the given rows of A.
void absorb(Runtime& runtime, View r, const Operator& a, Range all_rows) {
  Buffer source;
  Buffer working;
  std::vector<double> taus(a.cols());
  for (const Range rows : Blocks(all_rows, a.cols() <= 64 ? 2 * kPanelRows : kPanelRows, 8)) {
    const Map panel = scratch_matrix(working, rows.size, a.cols());
    copy(a.panel(rows, {0, a.cols()}, source), panel);
    reflect_columns(runtime, r, panel, {0, a.cols()}, taus.data());
    runtime.advance(panel.size());
  }
}

}  // namespace

Matrix triangular_factor(Runtime& runtime, const Operator& a) {
  const Index p = a.cols();
  const Blocks slices = cut_slices(a.rows(), std::max(8 * p, 2 * kPanelRows), p * p);
  std::vector<Matrix> factors(slices.count());
  runtime.for_each(slices.count(), volume(a.rows(), p, p + 8), [&](Index s) {
    factors[s] = zero_matrix(runtime, p, p);
    absorb(runtime, factors[s], a, slices[s]);
  });
  for (Index s = 1; s < slices.count(); ++s) {
    absorb(runtime, factors[0], MatrixOperator(operand(factors[s]), false), {0, p});
  }
  return std::move(factors[0]);
}

}  // namespace briskpca
