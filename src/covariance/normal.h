// The standard normal distribution in one and two dimensions. R's own functions may not be called
// from a worker thread.
#pragma once

#include <cmath>

#include "linalg/matrix.h"

namespace briskpca {

constexpr double kHalfPi = 1.5707963267948966;

inline double normal_density(double x) { return 0.3989422804014327 * std::exp(-0.5 * x * x); }
inline double normal_below(double x) { return 0.5 * std::erfc(-0.7071067811865476 * x); }

// P(low < X < high), taken from the nearer tail so that it keeps its relative accuracy.
inline double normal_between(double low, double high) {
  return low > 0 ? normal_below(-low) - normal_below(-high)
                 : normal_below(high) - normal_below(low);
}

// The point that divides the distribution in the ratio below : above.
double normal_cut(double below, double above);

// The rectangles between the cuts of two variables with correlation rho. Cuts ascend from -Inf to
// Inf.
struct Rectangles {
  Matrix probability;
  Matrix slope;  // Its derivative in rho.
};
Rectangles normal_rectangles(const Vector& row_cuts, const Vector& col_cuts, double rho);

// The probability of rectangle (i, j) to relative accuracy, for one too unlikely to be found as a
// difference of distribution functions.
double remote_rectangle(const Vector& row_cuts, const Vector& col_cuts, Index i, Index j,
                        double rho);

}  // namespace briskpca
