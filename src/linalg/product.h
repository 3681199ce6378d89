// Threaded, cache-blocked products of any size. R's BLAS is never used: it is often the slow
// reference build.
#pragma once

#include "linalg/operator.h"

namespace briskpca {

// The panel-by-panel forms of Operator's times(), normal_times() and gram().
void blocked_product(Runtime& runtime, const Operator& a, Operand b, View c, Update update,
                     double* row_squares);
void blocked_normal_product(Runtime& runtime, const Operator& a, Operand v, View out,
                            Matrix* product_gram);
Matrix blocked_gram(Runtime& runtime, const Operator& a);

// C = S V for a symmetric S. Where reading S would take the most time, only half of it is read.
void multiply_symmetric(Runtime& runtime, Operand s, Operand v, View c);

// Clearing gigabytes of fresh memory takes seconds, so this too is shared and can be cancelled.
Matrix zero_matrix(Runtime& runtime, Index rows, Index cols);

void multiply_operands(Runtime& runtime, Operand a, Operand b, View c, Update update);

// C = A * B (or +=, -=) for Eigen matrices, blocks and transposes. C must not overlap A or B.
template <class A, class B>
void multiply(Runtime& runtime, const A& a, const B& b, View c, Update update = Update::kAssign) {
  multiply_operands(runtime, operand(a), operand(b), c, update);
}

template <class A, class B>
Matrix product(Runtime& runtime, const A& a, const B& b) {
  Matrix c = large_matrix(operand(a).rows, operand(b).cols);
  multiply(runtime, a, b, c);
  return c;
}

}  // namespace briskpca
