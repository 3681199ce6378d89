#include "linalg/operator.h"

#include "linalg/product.h"

namespace briskpca {

void Operator::times(Runtime& runtime, Operand v, View out, double* row_squares) const {
  blocked_product(runtime, *this, v, out, Update::kAssign, row_squares);
}

void Operator::transpose_times(Runtime& runtime, Operand u, View out) const {
  blocked_product(runtime, Transposed(*this), u, out, Update::kAssign, nullptr);
}

void Operator::normal_times(Runtime& runtime, Operand v, View out, Matrix* product_gram) const {
  blocked_normal_product(runtime, *this, v, out, product_gram);
}

Matrix Operator::gram(Runtime& runtime) const {
  if (!gram_by_products()) return blocked_gram(runtime, *this);
  Matrix gram = large_matrix(cols_, cols_);
  for (const Range cols : Blocks(cols_, kSparseBlock, kSparseBlock)) {
    const Matrix units = Matrix::Identity(cols_, cols_).middleCols(cols.begin, cols.size);
    normal_times(runtime, operand(units), gram.middleCols(cols.begin, cols.size), nullptr);
    runtime.advance(rows_ * cols.size);
  }
  mirror_lower(gram);
  return gram;
}

void Operator::outer_times(Runtime& runtime, Operand u, View out, Matrix* product_gram) const {
  blocked_normal_product(runtime, Transposed(*this), u, out, product_gram);
}

void Transposed::times(Runtime& runtime, Operand v, View out, double* row_squares) const {
  if (row_squares == nullptr) {
    base_.transpose_times(runtime, v, out);
  } else {
    Operator::times(runtime, v, out, row_squares);
  }
}

void Transposed::transpose_times(Runtime& runtime, Operand u, View out) const {
  base_.times(runtime, u, out, nullptr);
}

void Transposed::normal_times(Runtime& runtime, Operand v, View out, Matrix* product_gram) const {
  base_.outer_times(runtime, v, out, product_gram);
}

Operand MatrixOperator::panel(Range rows, Range cols, Buffer& buffer) const {
  const Operand block = matrix_.block(rows, cols);
  if (!copy_panels_) return block;
  const Operand stored = row_major() ? block.transposed() : block;
  const Map aligned = scratch_matrix(buffer, stored.rows, stored.cols);
  copy(stored, aligned);
  return row_major() ? operand(aligned).transposed() : operand(aligned);
}

}  // namespace briskpca
