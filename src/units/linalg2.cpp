// Written by tools/generate.R.
#include "linalg/orthonormalize.cpp"
#include "linalg/panel_product.cpp"
#include "linalg/product.cpp"
#include "linalg/qr.cpp"
#include "linalg/symmetric_eigen.cpp"
#include "linalg/tridiagonal.cpp"
