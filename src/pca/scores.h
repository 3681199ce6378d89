#pragma once

#include "pca/pca.h"

namespace briskpca {

// scores = (X - 1 center') diag(factor) V for every row of the source, and each row's squared
// distance from the centre unless `distances` is null. Rows with a missing or infinite value give
// scores that are not finite.
void project(Runtime& runtime, const Source& source, const Standardization& columns, Operand v,
             View scores, double* distances);

// Whether the solver has already found the scores, as left vectors of the whole of wide data.
bool scores_are_known(const Components& fit, const Prepared& prepared);
void copy_known_scores(const Components& fit, const Prepared& prepared, View scores);

}  // namespace briskpca
