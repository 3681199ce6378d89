#pragma once

#include "solvers/spectrum.h"

namespace briskpca {

// A = Q R by reflections, then the SVD of R by rotations. The data are never squared.
Spectrum solve_by_svd(Runtime& runtime, const Operator& a, const Request& request);

}  // namespace briskpca
