// Covariance matrices that were not computed from one set of rows can have negative eigenvalues.
#pragma once

#include "pca/pca.h"

namespace briskpca {

// Removes the part of S that belongs to negative eigenvalues, and returns those eigenvalues. Ones
// that are zero to rounding do not count.
Vector remove_negative_part(Runtime& runtime, Matrix& s);

struct PositivePart {
  Components components;
  Vector negative_eigenvalues;
};

// PCA of S less that part. The squares of the prepared columns become those of what is left.
PositivePart decompose_positive_part(Runtime& runtime, Matrix s, Prepared& prepared,
                                     Truncation truncation, const Allocate& allocate);

struct Repair {
  Vector negative_eigenvalues;  // Of the correlation matrix; empty if it needed no repair.
  double largest_change = 0;    // In any correlation.
};

// Makes S positive semidefinite and keeps its diagonal.
Repair repair_covariance(Runtime& runtime, Matrix& s);

}  // namespace briskpca
