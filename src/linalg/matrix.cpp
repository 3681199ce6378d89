#include "linalg/matrix.h"

namespace briskpca {

void copy(Operand from, View to) {
  if (from.row_step == 1) {
    for (Index j = 0; j < from.cols; ++j) {
      std::copy_n(from.data + j * from.col_step, from.rows, to.col(j).data());
    }
    return;
  }
  // Eight source rows at a time fill one cache line of each column.
  const Index whole = from.rows - from.rows % 8;
  for (Index i = 0; i < whole; i += 8) {
    for (Index j = 0; j < from.cols; ++j) {
      double* line = &to(i, j);
#pragma GCC unroll 8
      for (Index r = 0; r < 8; ++r) line[r] = from(i + r, j);
    }
  }
  for (Index i = whole; i < from.rows; ++i) {
    for (Index j = 0; j < from.cols; ++j) to(i, j) = from(i, j);
  }
}

void fill_random(Generator& generator, View m) {
  for (Index j = 0; j < m.cols(); ++j) {
    for (Index i = 0; i < m.rows(); ++i) m(i, j) = generator.uniform() - 0.5;
  }
}

void mirror_lower(View m) {
  for (const Range cols : Blocks(m.cols(), 32, 8)) {
    copy(operand(m).block(cols, {0, cols.begin}).transposed(),
         m.block(0, cols.begin, cols.begin, cols.size));
    for (Index j = cols.begin; j < cols.end(); ++j) {
      for (Index i = cols.begin; i < j; ++i) m(i, j) = m(j, i);
    }
  }
}

}  // namespace briskpca
