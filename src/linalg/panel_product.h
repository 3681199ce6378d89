#pragma once

#include "linalg/matrix.h"

namespace briskpca {

// C = A * B (or +=, -=) on one thread, for operands of about the size of the cache.
void multiply_panels(Operand a, Operand b, View c, Update update = Update::kAssign,
                     Part part = Part::kAll);

}  // namespace briskpca
