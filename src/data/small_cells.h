// Columns in which nearly everyone has one value. A covariance with such a column gives away the
// mean of the few who differ.
#pragma once

#include <vector>

#include "data/source.h"

namespace briskpca {

struct CellRule {
  const double* weights;  // Rows without weight do not count. It may be null.
  const int* people;      // Whose each row is; null if each has a person of its own.
  bool complete;          // Whether only complete rows count.
  bool within;            // Whether those whose values change are exceptions too, if they are few.
  int enough;             // Counts stop here.
};

// By column, how many people differ from its commonest value.
std::vector<int> count_exceptions(Runtime& runtime, const Source& source, const CellRule& rule);

}  // namespace briskpca
