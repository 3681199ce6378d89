#include "solvers/cost_model.h"

namespace briskpca {

double eigen_cost(Index order, const Request& request) {
  return volume(order, order, 3 * order + 2 * request.limit + 3000);
}

double gram_route_cost(const Operator& a, const Request& request) {
  return volume(a.rows(), a.cols(), a.cols() / 2 + 16) + eigen_cost(a.cols(), request);
}

LanczosForecast::LanczosForecast(GramForms forms, const Request& request, double alternative)
    : request_(request),
      order_(forms.stored != nullptr ? forms.stored->rows() : forms.factor->cols()) {
  const double product = forms.stored != nullptr
                             ? volume(order_, order_, 16)
                             : forms.factor->entries() * (forms.factor->sparse() ? 120 : 36);
  affordable_ = alternative / (product + 1e7);
}

bool LanczosForecast::promising() const { return affordable_ > 6 + request_.limit / 4.0; }

bool LanczosForecast::operator()(int products, const Vector&) const {
  return products > affordable_;
}

}  // namespace briskpca
