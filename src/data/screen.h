// Tells codes for no answer from real values.
#pragma once

#include "data/source.h"

namespace briskpca {

// Whether people use this number to mean "no answer": 7 to 9, -1 to -9, 99, -999 and the like.
bool is_conventional_code(double x);

struct StrayCodes {
  std::vector<double> codes;
  double rows = 0;
  // Whether the column is evidence enough. A 9 just past a short scale may be a rare answer.
  bool certain = false;
};

// The conventional codes that stand apart from the other values of a column, which lie from `low`
// to `high`. Reading stops as soon as the values seen leave no such gap.
StrayCodes find_stray_codes(const Source& source, Index column, double low, double high);

}  // namespace briskpca
