#pragma once

#include <functional>

#include "data/preparation.h"
#include "solvers/spectrum.h"

namespace briskpca {

// Gives uninitialised memory for a result. Loadings and scores can be as large as the data, so
// they are written straight into the caller's arrays.
using Allocate = std::function<Map(Index rows, Index cols)>;

inline Allocate allocate_in(Matrix& storage) {
  return [&storage](Index rows, Index cols) {
    storage.resize(rows, cols);
    return Map(storage.data(), rows, cols, Eigen::OuterStride<>(rows));
  };
}

struct Truncation {
  Solver solver = Solver::kAuto;
  Index rank = std::numeric_limits<Index>::max();
  double cutoff = 1;
  double tol = -1;
};

struct Components {
  Spectrum spectrum;  // Eigenvalues in units of Prepared::unit^2.
  Map loadings;
  Vector intercept;
  // How many leading components stand above rounding error; unknown if a truncated fit ended
  // before any fell below it.
  std::optional<Index> rank;
  Index order;  // How many components there are in all.
};

// What to ask of a solver, for at most `order` components.
Request make_request(const Prepared& prepared, const Truncation& truncation, Index order);

// PCA of the prepared data.
Components decompose(Runtime& runtime, const Source& source, const Prepared& prepared,
                     const Truncation& truncation, const Allocate& allocate);

// The same for a model that needs only up to `count` loadings, and the values as far as known.
Eigenpairs leading_pairs(Runtime& runtime, const Source& source, const Prepared& prepared,
                         Index count);

// PCA of a positive semidefinite matrix that stands for A'A of the prepared data.
Components decompose_covariance(Runtime& runtime, Matrix covariance, const Prepared& prepared,
                                const Truncation& truncation, const Allocate& allocate);

// The same for a caller that has the spectrum of that matrix.
Components covariance_components(Runtime& runtime, Spectrum spectrum, const Prepared& prepared,
                                 const Allocate& allocate);

// Applies the sign rule to one column, and returns the factor used: its sum is positive or, if
// that is zero to rounding, its first entry of largest magnitude is.
double orient(double* column, Index size);

}  // namespace briskpca
