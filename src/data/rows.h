// Copies of rows, for the methods that cannot work from products alone.
#pragma once

#include <vector>

#include "linalg/operator.h"

namespace briskpca {

void copy_rows(const Operator& a, Range rows, View out);

Matrix all_rows(Runtime& runtime, const Operator& a);

// `count` different positions below n, in ascending order; all of them if count >= n.
std::vector<Index> draw_positions(Generator& generator, Index n, Index count);

// That many rows of A, drawn at random.
Matrix draw_rows(Runtime& runtime, const Operator& a, Index count);

}  // namespace briskpca
