// Columns in which nearly everyone has one value. A covariance with such a column gives away the
// mean of the few who differ.
#pragma once

#include <vector>

#include "data/source.h"

namespace briskpca {

// By column, how many people differ from its commonest value, counted up to `enough`. `people`
// tells whose each row is, and is null if each has a person of its own. Rows without weight do not
// count, nor do incomplete ones if only the `complete` are wanted.
std::vector<int> count_exceptions(Runtime& runtime, const Source& source, const double* weights,
                                  const int* people, bool complete, int enough);

}  // namespace briskpca
