#pragma once

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

// Removes from `vectors` their part in the span of an orthonormal basis.
void project_out(Runtime& runtime, Operand basis, View vectors);

// Makes each column of Q from `first` on a unit vector orthogonal to all before it; those before
// `first` must be orthonormal already. A column with no direction of its own gets a random one.
void orthonormalize(Runtime& runtime, Generator& generator, View q, Index first);

}  // namespace briskpca
