#pragma once

#include "linalg/operator.h"

namespace briskpca {

// The square upper triangle R of A = Q R, by Householder reflections on one panel at a time.
Matrix triangular_factor(Runtime& runtime, const Operator& a);

}  // namespace briskpca
