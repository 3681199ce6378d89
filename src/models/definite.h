// Covariance matrices that were not computed from one set of rows can have negative eigenvalues.
#pragma once

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// Removes the part of S that belongs to negative eigenvalues, and returns those eigenvalues. Ones
// that are zero to rounding do not count.
Vector remove_negative_part(Runtime& runtime, Matrix& s);

struct Repair {
  Vector negative_eigenvalues;  // Of the correlation matrix; empty if it needed no repair.
  double largest_change = 0;    // In any correlation.
};

// Makes S positive semidefinite and keeps its diagonal.
Repair repair_covariance(Runtime& runtime, Matrix& s);

}  // namespace briskpca
