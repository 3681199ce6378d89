#pragma once

#include "data/filled_source.h"

namespace briskpca {

// A standardised row z is fitted by V diag(shrinkage) V' z. With shrinkage 1 - noise / eigenvalue,
// the missing values that equal their own fitted values are the conditional means of a NormalModel.
struct Imputer {
  Standardization columns;
  Matrix vectors;
  Vector shrinkage;
};

// The source with each missing value at its conditional mean. A row that has less than
// `min_observed` of its values, or none, stays as it is.
std::unique_ptr<FilledSource> fill_missing(Runtime& runtime, const Source& source,
                                           const Imputer& imputer, double min_observed = 0);

}  // namespace briskpca
