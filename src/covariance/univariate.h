// Robust estimates of the location and spread of one variable.
#pragma once

#include "linalg/matrix.h"

namespace briskpca {

struct Location {
  double center;
  double spread;
};

// The median and the MAD, scaled to estimate a normal SD. Where the MAD is zero, as when most
// answers to an item agree, the mean absolute deviation stands in.
Location median_location(Vector values);

// The mean and SD of the `cover` closest values, made consistent for normal data and reweighted.
// `quantile` is that of chi-squared with one degree of freedom at cover / n. The spread is zero if
// that many values agree to rounding. More than half of the values must be covered.
// `scratch` is working memory, which many calls may share.
Location mcd_location(const Eigen::Ref<const Vector>& values, Index cover, double quantile,
                      Buffer& scratch);

// The value with `rank` others below it.
double order_statistic(Vector values, Index rank);

}  // namespace briskpca
