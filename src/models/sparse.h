// Sparse PCA by alternating elastic net regressions and Procrustes rotations.
#pragma once

#include "core/runtime.h"
#include "linalg/symmetric_eigen.h"

namespace briskpca {

struct SparseRequest {
  Vector amounts;  // By component, a count of nonzero loadings or a penalty.
  bool by_count;
  double ridge;
  int most_iterations;
  Index most_nonzero;
};

struct SparseComponents {
  Matrix loadings;    // Unit columns.
  Matrix covariance;  // Of their scores.
  Vector adjusted;    // The variance of each that those before it do not explain.
  int iterations;
};

// For the covariance matrix that has these eigenpairs.
SparseComponents sparse_pca(Runtime& runtime, const Eigenpairs& pairs,
                            const SparseRequest& request);

}  // namespace briskpca
