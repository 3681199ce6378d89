#pragma once

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// One-sided Jacobi: rotates pairs of columns of B until all are orthogonal, and V along with them.
// If B = R V on entry, V ends as the right singular vectors of R, and the lengths of the columns
// of B as its singular values.
void orthogonalize_by_rotations(Runtime& runtime, View b, View v);

// The orthonormal matrix closest to M: U V' for M = U D V'.
Matrix polar_factor(Runtime& runtime, Matrix m);

}  // namespace briskpca
