#include "solvers/cost_model.h"

#include <cmath>

#include "solvers/lanczos.h"

namespace briskpca {
namespace {

// Arithmetic slows in step with the vector width; memory does not.
double arithmetic() { return 8.0 / simd().lanes; }

// One step: the product, reorthogonalisation, and a share of the restarts.
double step_cost(double product, Index order, double wanted) {
  const double basis = std::min(2 * wanted + 96, static_cast<double>(order));
  const auto size = static_cast<Index>(basis);
  return product + 6e6 + 40 * arithmetic() * static_cast<double>(order) * basis +
         24 * eigen_cost(size, size) / basis;
}

// Products needed when eigenvalues fall off like 1 / j^2, and when they are those of pure noise.
double products_if_decaying(double wanted) { return std::max(5.5 + wanted / 4, wanted / 2); }
double products_if_flat(Index order, double wanted) {
  const auto p = static_cast<double>(order);
  return std::min(6 * std::cbrt(p), p / kLanczosBlock) + wanted / 2;
}

double first_guess(const Request& request) {
  return static_cast<double>(request.open_ended() ? std::min(request.limit, 2 * kLanczosBlock)
                                                  : request.limit);
}

}  // namespace

double eigen_cost(Index order, Index vectors) {
  const auto p = static_cast<double>(order);
  return p * p * (1.2 * p + arithmetic() * (1.5 * p + static_cast<double>(vectors)) + 2000) +
         2e5 * p;
}

double gram_route_cost(const Operator& a, const Request& request) {
  const Index p = a.cols();
  const double dense = 1.16 * arithmetic() * a.gram_work() + 25 * volume(a.rows(), p);
  const double gram = a.gram_by_products() ? factored_product_cost(a) *
                                                 static_cast<double>(ceil_div(p, kSparseBlock))
                                           : dense;
  const double wanted = first_guess(request);
  const double by_lanczos =
      products_if_flat(p, wanted) * step_cost(stored_product_cost(p), p, wanted);
  const double by_eigen = eigen_cost(p, static_cast<Index>(wanted));
  return gram + (request.open_ended() ? by_eigen : std::min(by_lanczos, by_eigen));
}

LanczosForecast::LanczosForecast(GramForms forms, const Request& request, double alternative)
    : request_(request),
      order_(forms.stored != nullptr ? forms.stored->rows() : forms.factor->cols()),
      product_cost_(forms.stored != nullptr ? stored_product_cost(order_)
                                            : factored_product_cost(*forms.factor)),
      aspect_(forms.factor != nullptr
                  ? static_cast<double>(order_) / static_cast<double>(forms.factor->rows())
                  : 0),
      alternative_(alternative) {}

// A little above the upper end of the Marchenko-Pastur law, in average eigenvalues.
double LanczosForecast::noise_ceiling() const { return 1.2 * std::pow(1 + std::sqrt(aspect_), 2); }

// The first product estimates the variance of the eigenvalues, which for noise is the aspect. This
// asks whether the excess, with three standard errors, is too small to lift the wanted ones clear.
bool LanczosForecast::is_pure_noise(Index wanted, const Vector& values,
                                    const Vector& residuals) const {
  const auto p = static_cast<double>(order_);
  const double mean = request_.total / p;
  const double variance =
      ((values.array() - mean).square().mean() + residuals.array().square().mean()) / (mean * mean);
  const double excess = p * (variance - aspect_) + 3 * aspect_ * std::sqrt(p / 2);
  return excess < static_cast<double>(wanted) * std::pow(noise_ceiling() - 1, 2);
}

bool LanczosForecast::promising(bool flat) const {
  const double wanted = first_guess(request_);
  // Small problems are solved outright so quickly that a false start is never worth the risk.
  constexpr double kFalseStart = 8e7;
  const double products = flat ? products_if_flat(order_, wanted) : products_if_decaying(wanted);
  return 4 * wanted < static_cast<double>(order_) &&
         products * step_cost(product_cost_, order_, wanted) + kFalseStart < alternative_;
}

bool LanczosForecast::operator()(const Search& search, int products, const Vector& values,
                                 const Vector& residuals) const {
  if (products == 1)
    return search.found.values.size() == 0 && !promising(true) &&
           is_pure_noise(search.wanted, values, residuals);
  // Ritz values beyond these have had too few steps to mean anything.
  const Index formed =
      std::min(search.wanted, std::max<Index>(values.size() - 3 * kLanczosBlock / 2, 1));
  const double last = values(formed - 1);
  const double captured = search.found.values.sum() + values.head(formed).sum();
  const auto others = static_cast<double>(order_ - search.found.values.size() - formed);
  const bool in_bulk = last * others < noise_ceiling() * (request_.total - captured);

  auto wanted = static_cast<double>(search.wanted);
  if (request_.cutoff < 1 && request_.tol < 0) {
    const double least =
        static_cast<double>(formed) + (request_.cutoff * request_.total - captured) / last;
    wanted = std::max(wanted, std::min(least, static_cast<double>(request_.limit)));
  }
  double needed = in_bulk ? products_if_flat(order_, wanted) : products_if_decaying(wanted);
  if (const Index beyond = search.wanted + kLanczosBlock - 1;
      !in_bulk && beyond < values.size() && values(beyond) > 0) {
    // Chebyshev's bound on the steps that cut the residual by 1e8.
    const double rate = std::acosh(2 * values(search.wanted - 1) / values(beyond) - 1);
    needed = std::max(needed, std::min(std::log(1e8) / rate, products_if_flat(order_, wanted)));
  }
  const double step = step_cost(product_cost_, order_, wanted);
  return std::max(needed - products, products / 2.0) * step > alternative_;
}

}  // namespace briskpca
