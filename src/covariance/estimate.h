#pragma once

#include <memory>

#include "covariance/definite.h"
#include "covariance/polychoric.h"
#include "data/preparation.h"
#include "linalg/symmetric_eigen.h"

namespace briskpca {

// The positive semidefinite matrix S that a fit decomposes. Where it is A'A for the prepared rows,
// it is formed only on request, so that wide data cost no more than their fit.
struct Estimate {
  Matrix whole(Runtime& runtime) const;
  Vector diagonal() const;
  // S V
  Matrix times(Runtime& runtime, const Matrix& v) const;
  // Largest first. Those that are zero for lack of rows may be left out.
  Vector eigenvalues(Runtime& runtime) const;
  Eigenpairs leading_pairs(Runtime& runtime, Index count) const;

  Prepared prepared;
  const Source* rows = nullptr;  // Null if S is stored.
  Matrix stored = {};
  std::unique_ptr<Source> imputed = {};  // Owns `rows`, if they are not the user's own.
  Repair repair = {};
  SparseTables tables = {};
  std::unique_ptr<Source> residuals = {};  // The data, if covariates were fitted again for this.
};

// The eigenvalues of A'A, or of A A' if that is smaller.
Vector gram_eigenvalues(Runtime& runtime, const Operator& a);

}  // namespace briskpca
