// What each route costs, in multiply-adds at the speed of a large product on AVX-512. Nothing here
// reads a clock or the thread count, so the same call always takes the same route. bench/routes.R
// checks the constants.
#pragma once

#include "solvers/deflation.h"

namespace briskpca {

double eigen_cost(Index order, Index vectors);

// Forming the Gram matrix, and then the cheaper way to solve it.
double gram_route_cost(const Operator& a, const Request& request);

// Judges whether Lanczos beats an alternative of known cost.
class LanczosForecast {
 public:
  LanczosForecast(GramForms forms, const Request& request, double alternative);

  // Before the first product: whether it would win on a spectrum that decays, or is `flat`.
  bool promising(bool flat) const;

  // During a run, from its Ritz pairs: whether the rest would cost more than the alternative.
  bool operator()(const Search& search, int products, const Vector& values,
                  const Vector& residuals) const;

 private:
  double noise_ceiling() const;
  bool is_pure_noise(Index wanted, const Vector& values, const Vector& residuals) const;

  Request request_;
  Index order_;
  double product_cost_;
  double aspect_;  // Columns over rows, or 0 if the rows are unknown.
  double alternative_;
};

}  // namespace briskpca
