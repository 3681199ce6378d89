#pragma once

#include "solvers/spectrum.h"

namespace briskpca {

// The eigenpairs of the Gram matrix of A. Components too small for that matrix to resolve are
// recomputed from A itself, so the result is as accurate as an SVD.
Spectrum solve_by_gram(Runtime& runtime, const Operator& a, Matrix gram, const Request& request);

// The eigenpairs of a symmetric matrix that is all there is to know.
Spectrum solve_symmetric(Runtime& runtime, Matrix s, const Request& request);

}  // namespace briskpca
