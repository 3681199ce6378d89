// The eigenvalues of data without structure. Each row of `shares` gets the leading eigenvalues of
// one draw, as shares of its total variance.
#pragma once

#include "covariance/estimator.h"

namespace briskpca {

// Independent normal columns with `freedom` degrees of freedom. Like shuffled ones, they have
// exactly these SDs in every draw.
void normal_shares(Runtime& runtime, const Vector& sds, double freedom, std::uint64_t seed,
                   View shares);

// The data with the values of each column shuffled. Weights and missing values stay with their
// rows. A draw that cannot be fitted gives a row of NaN.
void shuffled_shares(Runtime& runtime, const Estimator& estimator, std::uint64_t seed, View shares);

}  // namespace briskpca
