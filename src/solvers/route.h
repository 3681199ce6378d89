#pragma once

#include "solvers/spectrum.h"

namespace briskpca {

// The leading eigenpairs of A'A by the given solver, or by the fastest for Solver::kAuto.
Spectrum solve(Runtime& runtime, Solver solver, const Operator& a, const Request& request);

// The same for a positive semidefinite matrix given outright.
Spectrum solve(Runtime& runtime, Solver solver, Matrix s, const Request& request);

}  // namespace briskpca
