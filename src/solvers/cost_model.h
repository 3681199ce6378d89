// What each route costs, in multiply-adds at the speed of a large product. Nothing here reads a
// clock or the thread count, so the same call always takes the same route.
#pragma once

#include "solvers/deflation.h"

namespace briskpca {

double eigen_cost(Index order, const Request& request);

// Forming the Gram matrix and then solving it.
double gram_route_cost(const Operator& a, const Request& request);

// Judges whether Lanczos beats an alternative of known cost.
class LanczosForecast {
 public:
  LanczosForecast(GramForms forms, const Request& request, double alternative);

  // Before the first product: whether it would win on a spectrum that decays.
  bool promising() const;

  // During a run, from its Ritz values: whether the rest would cost more than the alternative.
  bool operator()(int products, const Vector& values) const;

 private:
  Request request_;
  Index order_;
  double affordable_;  // Products that cost as much as the alternative.
};

}  // namespace briskpca
