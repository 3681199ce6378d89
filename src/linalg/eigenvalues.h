// Questions about a symmetric matrix that cost less than its eigenpairs. Both read only the lower
// triangle, and expect a norm of about 1.
#pragma once

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// Largest first.
Vector symmetric_eigenvalues(Runtime& runtime, Matrix s);

// Whether every eigenvalue is above -slack.
bool is_semidefinite(Runtime& runtime, const Matrix& s, double slack);

}  // namespace briskpca
