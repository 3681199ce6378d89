#pragma once

#include "solvers/search.h"

namespace briskpca {

// The two ways to multiply by S = A'A. At least one must be present.
struct GramForms {
  const Matrix* stored = nullptr;  // Faster, but blind to small components.
  const Operator* factor = nullptr;
};

// Runs an iterative solver again and again, each time orthogonally to the components found, until
// the request is met. Gives nothing if `should_abort` stopped it.
std::optional<Spectrum> solve_by_deflation(Runtime& runtime, Solver solver, GramForms forms,
                                           const Request& request,
                                           const AbortRule& should_abort = {});

}  // namespace briskpca
