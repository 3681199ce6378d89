#pragma once

#include "linalg/symmetric_eigen.h"

namespace briskpca {

// All eigenpairs of a symmetric tridiagonal matrix whose norm is about 1.
Eigenpairs tridiagonal_eigen(Runtime& runtime, Vector diagonal, const Vector& subdiagonal);

}  // namespace briskpca
