// The eigenvalues of data without structure. Each row of `shares` gets the leading eigenvalues of
// one draw, as shares of its total variance.
#pragma once

#include "covariance/estimator.h"

namespace briskpca {

// Independent normal columns with `freedom` degrees of freedom, and exactly these SDs.
void normal_shares(Runtime& runtime, const Vector& sds, double freedom, std::uint64_t seed,
                   View shares);

struct SignPlan {
  std::uint64_t seed;
  Vector weights;                  // By member of the sample.
  std::vector<int> clusters = {};  // By member, from 0; empty if each stands alone.
  // The SD of a further normal error in each correlation, such as imputation leaves; or empty.
  Matrix errors = {};
  // By column, its variable from 0, if indicators make those differ; or empty.
  std::vector<int> variables = {};
};

// The centred data with one random sign for each cluster and column. That removes correlations,
// and keeps the size of each value with its weight, its cluster and the gaps in its row. A draw
// that cannot be fitted gives a row of NaN.
void random_sign_shares(Runtime& runtime, const Estimator& estimator, const SignPlan& plan,
                        View shares);

}  // namespace briskpca
