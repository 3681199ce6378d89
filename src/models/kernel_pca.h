// PCA in the feature space of a kernel, exactly or by the Nystrom approximation.
#pragma once

#include "data/source.h"
#include "models/kernel_basis.h"

namespace briskpca {

// A row whose kernel values with the basis are k scores coefficients' (k - means).
struct KernelComponents {
  Matrix coefficients;
  Vector means;
  // Sums of squares: of each component, of all with a positive one, and of all the others. The last
  // two are NaN where they would take every eigenvalue, which only a given matrix is worth.
  Vector values;
  double total = 0;
  double negative = 0;
  double lowest = 0;  // The most negative, or 0.
};

// The median of the positive distances between rows, from a sample of them if they are many.
double median_distance(Runtime& runtime, const Operator& a);

// Each of these keeps at most `rank` components, and none that is lost in rounding.

// The basis must hold the rows of A.
KernelComponents exact_kernel_pca(Runtime& runtime, const Operator& a, const KernelBasis& basis,
                                  Index rank);

// The basis must hold `landmarks`, and its kernel be positive semidefinite.
KernelComponents nystrom_pca(Runtime& runtime, const Operator& a, const KernelBasis& basis,
                             Operand landmarks, Index rank);

KernelComponents precomputed_kernel_pca(Runtime& runtime, const Source& gram, Index rank);

}  // namespace briskpca
