#pragma once

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// S = Q T Q', with T tridiagonal and Q a product of reflections.
struct Tridiagonal {
  Vector diagonal;
  Vector subdiagonal;
  Matrix reflections;  // Column j holds v_j from row j + 1 down.
  Vector taus;         // One for each reflection; a singular S may need few.
};

// Reads only the lower triangle of S.
Tridiagonal tridiagonalize(Runtime& runtime, Matrix s);

// Z = Q Z
void back_transform(Runtime& runtime, const Tridiagonal& form, View z);

}  // namespace briskpca
