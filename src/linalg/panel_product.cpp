#include "linalg/panel_product.h"

namespace briskpca {
namespace {

// A is swept once per strip of B, so a block of it must stay in the second-level cache.
// Processors with AVX-512 have at least 1 MB of that, and others as little as 256 kB.
Index cached_doubles() { return (simd().lanes >= 8 ? 64 : 24) * Index{1024}; }

}  // namespace

void multiply_panels(Operand a, Operand b, View c, Update update, Part part) {
  Buffer reoriented;
  if (a.row_step != 1 && b.row_step != 1) {
    const Map columns = scratch_matrix(reoriented, b.rows, b.cols);
    copy(b, columns);
    b = operand(columns);
  }
  const bool by_columns = a.row_step == 1 && (a.rows > 1 || a.col_step != 1 || b.row_step != 1);
  const auto product = by_columns ? simd().column_product : simd().dot_product;
  const Range depth{0, a.cols};
  const auto run = [&](Range rows, Range cols, Part wanted) {
    if (cols.size == 0) return;
    product(a.block(rows, depth), b.block(depth, cols),
            {&c(rows.begin, cols.begin), c.outerStride(), update, wanted});
  };
  const Index most = std::max<Index>(cached_doubles() / std::max<Index>(a.cols, 1), 24);
  for (const Range rows : Blocks(a.rows, most, 24)) {
    if (part == Part::kLower) {
      run(rows, {0, rows.begin}, Part::kAll);
      run(rows, rows, Part::kLower);
    } else {
      run(rows, {0, b.cols}, Part::kAll);
    }
  }
}

}  // namespace briskpca
