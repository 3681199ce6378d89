#pragma once

#include "covariance/estimator.h"

namespace briskpca {

// The components are fitted without one fold of rows, and each cell of those rows is predicted by
// least squares from the other cells of its row. Entry (f, k) of `errors` gets the weighted sum of
// squared errors in fold f with k components, k = 0, 1, ...; NaN if the rest cannot be fitted.
// `clusters` numbers the members' clusters from 0, which stay whole; it is empty if there are none.
void cross_validate(Runtime& runtime, const Estimator& estimator, const std::vector<int>& clusters,
                    std::uint64_t seed, View errors);

}  // namespace briskpca
