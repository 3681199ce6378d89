// PCA of rows that are known only by their moments. A is the matrix of Prepared.
#pragma once

#include "data/moments.h"
#include "pca/pca.h"

namespace briskpca {

Prepared prepare_moments(const Moments& moments, const Preprocessing& options);

// A'A
Matrix moment_gram(const Moments& moments, const Prepared& prepared);

struct MomentFit {
  Components components;  // Only those that meet the accuracy rule.
  Index wanted;           // How many were asked for if some of those do not; otherwise 0.
};

MomentFit decompose_moments(Runtime& runtime, const Moments& moments, const Prepared& prepared,
                            Truncation truncation, const Allocate& allocate);

// The second pass. With V the eigenvectors of the rounded A'A, the columns of Y = A V are nearly
// orthogonal. Each entry of Y'Y is rounded relative to its own two columns, so the small
// components survive. This gives one batch's part of Y'Y.
Matrix rotated_gram(Runtime& runtime, const Source& source, const Sample& sample,
                    Standardization columns, Operand basis);

// PCA from Y'Y and V, as accurate as an SVD of the rows.
Components decompose_rotated(Runtime& runtime, const Matrix& gram, const Matrix& basis, double rows,
                             const Prepared& prepared, const Truncation& truncation,
                             const Allocate& allocate);

}  // namespace briskpca
