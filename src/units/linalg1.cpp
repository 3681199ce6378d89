// Written by tools/generate.R.
#include "linalg/divide_conquer.cpp"
#include "linalg/eigenvalues.cpp"
#include "linalg/jacobi.cpp"
#include "linalg/matrix.cpp"
#include "linalg/operator.cpp"
