#pragma once

#include <functional>

#include "core/runtime.h"
#include "linalg/matrix.h"

namespace briskpca {

struct Eigenpairs {
  Vector values;  // Largest first.
  Matrix vectors;
};

// Given all the eigenvalues, says how many leading vectors are needed.
using VectorCount = std::function<Index(const Vector&)>;

// Reads only the lower triangle of S. Gives all the vectors unless `count` says otherwise.
Eigenpairs symmetric_eigen(Runtime& runtime, Matrix s, const VectorCount& count = {});

// The positions of `values`, largest first; equal ones keep their order.
std::vector<Index> descending_order(const Vector& values);

// Puts the pairs in the given order.
void reorder(Eigenpairs& pairs, const std::vector<Index>& order);

}  // namespace briskpca
