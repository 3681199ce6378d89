// How scores relate to columns that took no part in the fit. Rows of weight zero are never read.
#pragma once

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// The weighted correlation of `y` with each column of scores; NaN where either is constant.
Vector correlate(Runtime& runtime, Operand scores, const double* y, const double* weights);

// The weighted mean scores of the groups, which are numbered from 1.
Matrix group_means(Runtime& runtime, Operand scores, const int* groups, Index group_count,
                   const double* weights);

}  // namespace briskpca
